find_package(nlohmann_json REQUIRED)

heddle_test(cli SOURCES cli_test.cpp limits_test.cpp USES nlohmann_json::nlohmann_json)
add_dependencies(cli_test heddle)
