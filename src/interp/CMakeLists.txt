heddle_library(interp
  SOURCES interpreter.cpp memory.cpp message.cpp pipeline.cpp vector.cpp worker.cpp
  USES heddle_ir
  ALWAYS_OPTIMIZE)
