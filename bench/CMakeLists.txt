# The tests use the large sources too. scripts/bench-compile builds the program.
heddle_library(large_sources SOURCES large_sources.cpp USES heddle_support)
target_include_directories(heddle_large_sources PUBLIC "${PROJECT_SOURCE_DIR}")

add_executable(heddle-bench-compile EXCLUDE_FROM_ALL compile_times.cpp race.cpp)
target_link_libraries(heddle-bench-compile PRIVATE heddle_compiler heddle_large_sources)
