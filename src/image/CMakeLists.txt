find_package(ZLIB REQUIRED)

heddle_library(image
  SOURCES checksum.cpp dispatch_image.cpp dwarf.cpp image.cpp records.cpp validate.cpp
  USES heddle_support ZLIB::ZLIB)
