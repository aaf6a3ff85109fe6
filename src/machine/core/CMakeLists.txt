heddle_library(machine_core
  SOURCES
    assembler.cpp assembly_scanner.cpp bundle.cpp form.cpp instruction.cpp instruction_parser.cpp
    operand_class.cpp register.cpp timing.cpp timing_builder.cpp vector_modes.cpp
    vector_timing.cpp
  USES heddle_support
  ALWAYS_OPTIMIZE)
