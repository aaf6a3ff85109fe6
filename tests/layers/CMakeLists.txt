heddle_test(layers SOURCES layers_test.cpp)
