heddle_library(loader
  SOURCES c_api.cpp frame.cpp invocation.cpp
  USES heddle_image heddle_device)
