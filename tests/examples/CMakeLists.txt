if(NOT HEDDLE_EXAMPLES OR NOT HEDDLE_CXX_IMPORTER)
  return()
endif()
find_package(PNG REQUIRED)

heddle_test(examples SOURCES examples_test.cpp npy_test.cpp USES PNG::PNG)
add_dependencies(examples_test heddle heddle-edges heddle-embed)
