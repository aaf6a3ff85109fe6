find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

# Shared with heddle-doom.
heddle_library(command_line
  SOURCES command_line.cpp
  USES heddle_support CLI11::CLI11)
set_source_files_properties(command_line.cpp doctor.cpp PROPERTIES
  COMPILE_DEFINITIONS HEDDLE_VERSION="${PROJECT_VERSION}")

add_executable(heddle
  asm.cpp disasm.cpp sim_core.cpp
  arguments.cpp npy.cpp sim_array.cpp
  devices.cpp doctor.cpp
  inspect.cpp plan_text.cpp
  main.cpp
)
target_link_libraries(heddle PRIVATE
  heddle_command_line
  heddle_sim
  heddle_selftest
  heddle_image heddle_xdna_array nlohmann_json::nlohmann_json
)
if(TARGET heddle_transform)
  target_sources(heddle PRIVATE compile.cpp opt.cpp run.cpp sources.cpp)
  target_link_libraries(heddle PRIVATE heddle_compiler heddle_loader)
  target_compile_definitions(heddle PRIVATE HEDDLE_HAS_COMPILER)
endif()
