heddle_library(test_common
  SOURCES paths.cpp process.cpp
  USES heddle_support GTest::gtest)
target_include_directories(heddle_test_common PUBLIC "${PROJECT_SOURCE_DIR}/tests")
set_source_files_properties(paths.cpp PROPERTIES COMPILE_DEFINITIONS
  "HEDDLE_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";HEDDLE_BINARY_DIR=\"${PROJECT_BINARY_DIR}\";HEDDLE_SHARED_DIR=\"${HEDDLE_SHARED_DIR}\"")

heddle_library(random_program
  SOURCES random_program.cpp random_vectors.cpp
  USES heddle_interp)
target_include_directories(heddle_random_program PUBLIC "${PROJECT_SOURCE_DIR}/tests")
