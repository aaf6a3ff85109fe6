heddle_test(files SOURCES runner.cpp)
add_dependencies(files_test heddle)
