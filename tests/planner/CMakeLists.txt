find_package(nlohmann_json REQUIRED)

heddle_test(planner
  SOURCES limits_test.cpp pipeline_text.cpp
  USES heddle_xdna_array nlohmann_json::nlohmann_json)
