heddle_library(machine_core
  SOURCES
    assembler.cpp assembly_scanner.cpp bundle.cpp form.cpp instruction.cpp instruction_parser.cpp
    operand_class.cpp register.cpp timing.cpp timing_builder.cpp vector_modes.cpp
    vector_timing.cpp
  USES heddle_support
  ALWAYS_OPTIMIZE)
# The compiler does not go through assembly text.
set_source_files_properties(assembler.cpp instruction_parser.cpp
  PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-Os>)
