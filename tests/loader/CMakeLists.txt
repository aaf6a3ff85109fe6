heddle_test(loader SOURCES loader_test.cpp USES heddle_compiler heddle_loader)
add_dependencies(loader_test heddle amdxdna_stand_in)
