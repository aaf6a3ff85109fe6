find_package(ZLIB REQUIRED)

heddle_library(image
  SOURCES image.cpp records.cpp validate.cpp
  USES heddle_support ZLIB::ZLIB)
