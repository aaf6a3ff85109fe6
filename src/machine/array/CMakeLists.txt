heddle_library(machine_array
  SOURCES
    configuration.cpp dma.cpp geometry.cpp listing.cpp registers.cpp stream_switch.cpp
    transaction.cpp
  USES heddle_support
  ALWAYS_OPTIMIZE)
