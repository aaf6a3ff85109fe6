find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

# Shared with heddle-doom.
heddle_library(command_line
  SOURCES command_line.cpp
  USES heddle_support CLI11::CLI11)
set_source_files_properties(command_line.cpp doctor.cpp PROPERTIES
  COMPILE_DEFINITIONS HEDDLE_VERSION="${PROJECT_VERSION}")

add_executable(heddle
  arguments.cpp asm.cpp compile.cpp devices.cpp disasm.cpp doctor.cpp folders.cpp insight.cpp
  inspect.cpp interrupt.cpp main.cpp npy.cpp opt.cpp plan_text.cpp reduce.cpp run.cpp sim_array.cpp
  sim_core.cpp sources.cpp watch.cpp)
target_link_libraries(heddle PRIVATE
  heddle_command_line heddle_compiler heddle_loader heddle_selftest heddle_sim
  nlohmann_json::nlohmann_json)
