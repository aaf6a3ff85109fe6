find_package(nlohmann_json REQUIRED)

heddle_test(debug
  SOURCES faults_test.cpp insight_test.cpp text_test.cpp
  USES nlohmann_json::nlohmann_json)
add_dependencies(debug_test heddle amdxdna_stand_in)
