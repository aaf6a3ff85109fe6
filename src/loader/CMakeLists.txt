heddle_library(loader
  SOURCES array_invocation.cpp c_api.cpp debug_api.cpp dispatch_invocation.cpp frame.cpp image.cpp invocation.cpp
  USES heddle_image heddle_debug heddle_device)
