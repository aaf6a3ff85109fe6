heddle_library(compiler
  SOURCES c_api.cpp compile.cpp cxx_library.cpp entry.cpp journal.cpp options.cpp program.cpp report.cpp
    targets.cpp xdna.cpp
  USES heddle_dispatch heddle_image heddle_interp heddle_report heddle_runtime heddle_xdna_array heddle_xdna_core
    ${CMAKE_DL_LIBS})
