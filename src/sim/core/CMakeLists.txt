heddle_library(sim_core
  SOURCES
    block.cpp cells.cpp core.cpp fifo_lowering.cpp hazards.cpp lone_core.cpp lowering.cpp
    memory_lowering.cpp operations.cpp probes.cpp program.cpp step_builder.cpp vector.cpp
    vector_conversions.cpp vector_lanes.cpp vector_lowering.cpp vector_operations.cpp vector_products.cpp
  USES heddle_machine_core
  ALWAYS_OPTIMIZE)
# At -O2, GCC leaves a loop alone unless it knows the trip count.
set_source_files_properties(vector.cpp vector_operations.cpp vector_products.cpp
  PROPERTIES COMPILE_OPTIONS -ftree-vectorize)
