find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

# Shared with heddle-doom.
heddle_library(command_line
  SOURCES command_line.cpp
  USES heddle_support CLI11::CLI11)
set_source_files_properties(command_line.cpp doctor.cpp PROPERTIES
  COMPILE_DEFINITIONS HEDDLE_VERSION="${PROJECT_VERSION}")

add_executable(heddle
  arguments.cpp asm.cpp compile.cpp devices.cpp disasm.cpp doctor.cpp insight.cpp inspect.cpp interrupt.cpp main.cpp npy.cpp
  opt.cpp plan_text.cpp reduce.cpp run.cpp sim_array.cpp sim_core.cpp sources.cpp watch.cpp)
target_link_libraries(heddle PRIVATE
  heddle_command_line heddle_compiler heddle_loader heddle_selftest heddle_sim
  nlohmann_json::nlohmann_json)

# A compile takes about as long as loading libraries does, so the program loads only the C library,
# and lies at a fixed address, where its tables need no relocation.
if(NOT HEDDLE_SANITIZE)
  target_sources(heddle PRIVATE formatting.cpp)
  find_library(HEDDLE_STATIC_ZLIB libz.a)
  if(HEDDLE_STATIC_ZLIB)
    target_link_options(heddle PRIVATE LINKER:--undefined=crc32_z "${HEDDLE_STATIC_ZLIB}")
  endif()
  target_link_options(heddle PRIVATE
    -static-libstdc++ -static-libgcc -no-pie LINKER:--as-needed,--gc-sections)
endif()

# The program must stay under 5 MB, and no time is spent in these parts of it.
foreach(part IN ITEMS heddle heddle_command_line heddle_device heddle_loader heddle_selftest)
  target_compile_options(${part} PRIVATE $<$<CONFIG:Release>:-Os>)
endforeach()
if(HEDDLE_HAVE_MOLD)
  target_link_options(heddle PRIVATE $<$<CONFIG:Release>:LINKER:--icf=all>)
endif()
