add_executable(heddle-edges edges/main.cpp)
target_link_libraries(heddle-edges PRIVATE heddle_compiler heddle_loader PNG::PNG)

add_executable(heddle-embed embed/main.c)
target_link_libraries(heddle-embed PRIVATE heddle_compiler heddle_loader)

# Their READMEs build these by hand. This way the compiler's warnings and the linter see them too.
add_library(heddle_example_references OBJECT
  fir/reference.cpp gate_up/reference.cpp matmul/reference.cpp mix/reference.cpp stream_i8/reference.cpp)
target_link_libraries(heddle_example_references PRIVATE heddle_options)
