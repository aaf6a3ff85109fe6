heddle_test(vectors SOURCES loops_test.cpp random_kernel.cpp random_loops.cpp vectors_test.cpp USES heddle_xdna_core ${CMAKE_DL_LIBS})
target_compile_definitions(vectors_test PRIVATE "HEDDLE_HOST_COMPILER=\"${CMAKE_CXX_COMPILER}\"")
add_dependencies(vectors_test heddle)
