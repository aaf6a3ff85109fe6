# Compiles the unmodified Chocolate Doom, which is not part of this repository, as the static
# library chocolate_doom. It is not our code: it gets none of our warnings, sanitizers or lint.

file(GLOB sources
  "${doom_engine}/src/*.c" "${doom_engine}/src/doom/*.c"
  "${doom_engine}/opl/*.c" "${doom_engine}/pcsound/*.c" "${doom_engine}/textscreen/*.c")
# These belong to the package's other programs, or are the main() that we replace.
list(FILTER sources EXCLUDE REGEX "/(i_main|d_dedicated|z_native)\\.c$")

add_library(chocolate_doom STATIC ${sources})
target_include_directories(chocolate_doom PRIVATE "${CMAKE_CURRENT_LIST_DIR}"
  "${doom_engine}/src" "${doom_engine}/src/doom" "${doom_engine}/opl" "${doom_engine}/pcsound" "${doom_engine}/textscreen")
# Its rasterizer is a peer that we time, so it is always optimized. We unwind through it to exit.
target_compile_options(chocolate_doom PRIVATE -O2 -fexceptions -w)
target_link_libraries(chocolate_doom PUBLIC PkgConfig::EngineSdl PNG::PNG m)
set_target_properties(chocolate_doom PROPERTIES
  C_STANDARD 11 EXPORT_COMPILE_COMMANDS OFF)
