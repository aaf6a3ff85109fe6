find_package(nlohmann_json REQUIRED)

heddle_test(debug
  SOURCES text_test.cpp
  USES nlohmann_json::nlohmann_json)
add_dependencies(debug_test heddle)
