heddle_library(dispatch
  SOURCES block_moves.cpp inline_kernels.cpp kernels.cpp lane_memory.cpp scratch.cpp
    serial_entry.cpp
  USES heddle_transform)
