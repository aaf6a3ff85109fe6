find_program(HEDDLE_CSMITH csmith)
find_path(HEDDLE_CSMITH_INCLUDE csmith.h PATH_SUFFIXES csmith)
set(csmith_include "")
if(HEDDLE_CSMITH AND HEDDLE_CSMITH_INCLUDE AND HEDDLE_CXX_IMPORTER)
  set(csmith_include "${HEDDLE_CSMITH_INCLUDE}")
endif()

heddle_library(differential
  SOURCES comparison.cpp subjects.cpp
  USES heddle_compiler heddle_loader heddle_random_program heddle_test_common)
set_source_files_properties(subjects.cpp PROPERTIES COMPILE_DEFINITIONS
  "HEDDLE_CSMITH=\"${HEDDLE_CSMITH}\";HEDDLE_CSMITH_INCLUDE=\"${csmith_include}\";HEDDLE_HOST_COMPILER=\"${CMAKE_C_COMPILER}\"")
if(HEDDLE_TARGET_AMDGPU)
  target_link_libraries(heddle_differential PUBLIC heddle_wave_emulator)
endif()
if(HEDDLE_CXX_IMPORTER)
  add_dependencies(heddle_differential heddle_cxx)
endif()

add_executable(differential main.cpp)
target_link_libraries(differential PRIVATE heddle_differential)
heddle_test(differential SOURCES differential_test.cpp reduce_test.cpp USES heddle_differential)
add_dependencies(differential_test heddle)
