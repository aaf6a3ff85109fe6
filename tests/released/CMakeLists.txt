find_package(nlohmann_json REQUIRED)

heddle_test(released SOURCES released_test.cpp USES nlohmann_json::nlohmann_json)
add_dependencies(released_test heddle)
