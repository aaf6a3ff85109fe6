heddle_library(llvm
  SOURCES backend.cpp function_writer.cpp spelling.cpp
  USES heddle_dispatch heddle_runtime)
