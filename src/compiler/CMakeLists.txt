if(NOT TARGET heddle_transform)
  return()
endif()
heddle_library(compiler
  SOURCES c_api.cpp compile.cpp cxx_library.cpp entry.cpp options.cpp program.cpp xdna.cpp
  USES heddle_image heddle_interp heddle_transform ${CMAKE_DL_LIBS})
if(TARGET heddle_xdna_core AND TARGET heddle_xdna_array)
  target_link_libraries(heddle_compiler PUBLIC heddle_xdna_array heddle_xdna_core)
else()
  target_sources(heddle_compiler PRIVATE absent_target.cpp)
endif()
