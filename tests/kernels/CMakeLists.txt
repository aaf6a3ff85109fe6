# Each file in sources/ defines one function of its own name, which the host compiles as the witness.
file(GLOB kernels CONFIGURE_DEPENDS sources/*.cpp)
add_library(host_kernels OBJECT ${kernels})
target_link_libraries(host_kernels PRIVATE heddle_options)
target_compile_options(host_kernels PRIVATE -Wno-psabi)

heddle_test(kernels SOURCES kernels_test.cpp USES host_kernels ${CMAKE_DL_LIBS})
set_target_properties(host_kernels PROPERTIES CXX_VISIBILITY_PRESET default)
set_target_properties(kernels_test PROPERTIES ENABLE_EXPORTS ON)
add_dependencies(kernels_test heddle)
