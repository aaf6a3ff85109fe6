if(NOT HEDDLE_TARGET_X86 OR NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  return()
endif()
heddle_test(x86
  SOURCES arithmetic_test.cpp encoding_test.cpp program_test.cpp
  USES heddle_compiler heddle_device heddle_random_program)
add_dependencies(x86_test heddle)
