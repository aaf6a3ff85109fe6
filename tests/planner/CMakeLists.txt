find_package(nlohmann_json REQUIRED)

heddle_test(planner
  SOURCES limits_test.cpp pipeline_text.cpp run_test.cpp
  USES heddle_compiler heddle_image heddle_loader heddle_machine_array nlohmann_json::nlohmann_json)
