# Programs without the sanitizers' run-time cannot load a library that has it.
if(HEDDLE_CXX_IMPORTER AND NOT HEDDLE_SANITIZE)
  heddle_test(install SOURCES install_test.cpp)
  target_compile_definitions(install_test PRIVATE HEDDLE_LIBDIR="${CMAKE_INSTALL_LIBDIR}")
  add_dependencies(install_test heddle heddle_shared)
endif()

# Part of the build so that it is linted. The test builds it from outside.
add_executable(released_program project/released_program.c)
target_link_libraries(released_program PRIVATE heddle::heddle heddle_options)
set_target_properties(released_program PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
