find_package(CLI11 REQUIRED)

add_executable(heddle
  main.cpp
)
target_link_libraries(heddle PRIVATE
  CLI11::CLI11
  heddle_support
)
target_compile_definitions(heddle PRIVATE HEDDLE_VERSION="${PROJECT_VERSION}")
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS -Os)
target_sources(heddle PRIVATE command_line.cpp)
