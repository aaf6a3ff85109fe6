heddle_library(runtime
  SOURCES
    activations.cpp arithmetic.cpp code.cpp elementary_functions.cpp exact_functions.cpp real.cpp
    runtime.cpp series.cpp
  USES heddle_transform)
