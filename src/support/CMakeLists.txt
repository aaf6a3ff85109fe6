heddle_library(support
  SOURCES
    c_error.cpp diagnostic.cpp dispatch.cpp elf.cpp error.cpp file.cpp format.cpp json.cpp log.cpp source_files.cpp
    symbols.cpp text.cpp unicode.cpp
  USES fmt::fmt)
