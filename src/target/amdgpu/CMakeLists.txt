heddle_library(amdgpu
  SOURCES arithmetic.cpp backend.cpp code_object.cpp expansion.cpp homes.cpp isa.cpp layout.cpp
    low_builder.cpp machine.cpp masks.cpp metadata.cpp selection.cpp sequences.cpp waits.cpp
  USES heddle_codegen heddle_dispatch heddle_runtime)
