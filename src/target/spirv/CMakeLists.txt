heddle_library(spirv
  SOURCES backend.cpp kernel.cpp legalize.cpp module_writer.cpp operations.cpp structure.cpp
  USES heddle_dispatch heddle_runtime SPIRV-Headers::SPIRV-Headers)
