# The tests use the large sources too. scripts/bench-compile builds the program.
heddle_library(large_sources SOURCES large_sources.cpp USES heddle_support)
target_include_directories(heddle_large_sources PUBLIC "${PROJECT_SOURCE_DIR}")

add_executable(heddle-bench-compile EXCLUDE_FROM_ALL compile_times.cpp race.cpp)
target_link_libraries(heddle-bench-compile PRIVATE heddle_compiler heddle_large_sources)

if(HEDDLE_TARGET_X86 AND TARGET heddle_doom_render)
  add_executable(heddle-bench-x86 EXCLUDE_FROM_ALL x86_times.cpp race.cpp)
  target_link_libraries(heddle-bench-x86 PRIVATE heddle_doom_render ${CMAKE_DL_LIBS})
  target_include_directories(heddle-bench-x86 PRIVATE "${PROJECT_SOURCE_DIR}")
  # It makes millions of calls that take nanoseconds.
  set_source_files_properties(x86_times.cpp PROPERTIES COMPILE_OPTIONS -O2)
endif()
