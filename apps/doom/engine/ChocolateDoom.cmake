# Compiles the unmodified Chocolate Doom, which is not part of this repository, as the static
# library chocolate_doom. It is not our code: it gets none of our warnings, sanitizers or lint.

set(HEDDLE_DOOM_ENGINE "" CACHE PATH
  "A folder with the source of Chocolate Doom 3.0; if empty, the distribution's is fetched")
set(engine "${HEDDLE_DOOM_ENGINE}")
if(NOT engine)
  execute_process(COMMAND "${PROJECT_SOURCE_DIR}/scripts/fetch-engine"
    OUTPUT_VARIABLE engine OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
if(NOT EXISTS "${engine}/src/doom/r_draw.c")
  message(FATAL_ERROR "The source of Chocolate Doom is missing. Name its folder with "
    "-DHEDDLE_DOOM_ENGINE=FOLDER, or leave Doom out with -DHEDDLE_DOOM=OFF.")
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(EngineSdl REQUIRED IMPORTED_TARGET GLOBAL sdl2 SDL2_mixer SDL2_net)

file(GLOB sources
  "${engine}/src/*.c" "${engine}/src/doom/*.c"
  "${engine}/opl/*.c" "${engine}/pcsound/*.c" "${engine}/textscreen/*.c")
# These belong to the package's other programs, or are the main() that we replace.
list(FILTER sources EXCLUDE REGEX "/(i_main|d_dedicated|z_native)\\.c$")

add_library(chocolate_doom STATIC ${sources})
target_include_directories(chocolate_doom PRIVATE "${CMAKE_CURRENT_LIST_DIR}"
  "${engine}/src" "${engine}/src/doom" "${engine}/opl" "${engine}/pcsound" "${engine}/textscreen")
# Its rasterizer is a peer that we time, so it is always optimized. We unwind through it to exit.
target_compile_options(chocolate_doom PRIVATE -O2 -fexceptions -w)
target_link_libraries(chocolate_doom PUBLIC PkgConfig::EngineSdl PNG::PNG m)
set_target_properties(chocolate_doom PROPERTIES
  C_STANDARD 11 EXPORT_COMPILE_COMMANDS OFF)
