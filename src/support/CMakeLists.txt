heddle_library(support
  SOURCES c_error.cpp elf.cpp error.cpp file.cpp format.cpp json.cpp symbols.cpp text.cpp
  USES fmt::fmt)
