heddle_library(support
  SOURCES c_error.cpp elf.cpp error.cpp file.cpp json.cpp text.cpp
  USES fmt::fmt)
