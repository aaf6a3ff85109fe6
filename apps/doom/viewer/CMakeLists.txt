find_package(nlohmann_json REQUIRED)
find_file(HEDDLE_FONT DejaVuSans.ttf DOC "The overlay's font; without it, Dear ImGui's own"
  PATHS /usr/share/fonts PATH_SUFFIXES truetype/dejavu dejavu-sans-fonts TTF)

set(shaders "")
foreach(shader IN ITEMS triangles.vert triangles.frag)
  add_custom_command(OUTPUT ${shader}.inc
    COMMAND "${HEDDLE_GLSLANG}" --quiet -V -x -o ${shader}.inc
      "${CMAKE_CURRENT_SOURCE_DIR}/vulkan/${shader}"
    DEPENDS vulkan/${shader} VERBATIM)
  list(APPEND shaders ${shader}.inc)
endforeach()

heddle_library(doom_viewer
  SOURCES
    array_panel.cpp array_plan.cpp canvas.cpp sdl_presenter.cpp view_panels.cpp viewer.cpp
    vulkan/device.cpp vulkan/pipeline.cpp vulkan/presenter.cpp ${shaders}
  USES heddle_doom_engine PkgConfig::ImGui nlohmann_json::nlohmann_json)
target_include_directories(heddle_doom_viewer PRIVATE
  "${CMAKE_CURRENT_BINARY_DIR}" "${HEDDLE_VULKAN_HEADERS}")
set_source_files_properties(viewer.cpp PROPERTIES
  COMPILE_DEFINITIONS "HEDDLE_FONT_FILE=\"${HEDDLE_FONT}\"")
