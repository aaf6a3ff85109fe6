heddle_library(machine_core
  SOURCES
    assembler.cpp assembly_scanner.cpp bundle.cpp form.cpp instruction.cpp instruction_parser.cpp
    operand_class.cpp register.cpp timing.cpp
  USES heddle_support
  ALWAYS_OPTIMIZE)
