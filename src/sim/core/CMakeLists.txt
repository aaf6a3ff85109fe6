heddle_library(sim_core
  SOURCES
    block.cpp cells.cpp core.cpp hazards.cpp lone_core.cpp lowering.cpp memory_lowering.cpp
    operations.cpp program.cpp step_builder.cpp
  USES heddle_machine_core
  ALWAYS_OPTIMIZE)
