heddle_library(compiler
  SOURCES c_api.cpp compile.cpp cxx_library.cpp entry.cpp journal.cpp options.cpp program.cpp report.cpp
    targets.cpp xdna.cpp
  USES heddle_dispatch heddle_image heddle_interp heddle_report heddle_runtime heddle_xdna_array heddle_xdna_core
    ${CMAKE_DL_LIBS})
set_property(SOURCE cxx_library.cpp PROPERTY COMPILE_DEFINITIONS
  HEDDLE_HAS_IMPORTER=$<BOOL:${HEDDLE_CXX_IMPORTER}> HEDDLE_BIN_TO_LIB="${HEDDLE_BIN_TO_LIB}"
  HEDDLE_CXX_LIBRARY="libheddle-cxx.so.${PROJECT_VERSION}")
