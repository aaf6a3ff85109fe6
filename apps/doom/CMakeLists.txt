find_package(ZLIB REQUIRED)
include(engine/ChocolateDoom.cmake)

# From draw calls to pixels, and the files that hold them. It knows nothing of the engine.
heddle_library(doom_render ALWAYS_OPTIMIZE
  SOURCES
    files/capture.cpp files/picture.cpp
    render/host_crew.cpp render/packer.cpp render/recorder.cpp render/renderer.cpp
    render/strips.cpp worker/vector_worker.cpp worker/worker.cpp
  USES heddle_support PNG::PNG ZLIB::ZLIB)
target_include_directories(heddle_doom_render PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
set_source_files_properties(worker/vector_worker.cpp worker/worker.cpp
  PROPERTIES COMPILE_OPTIONS "-Wno-unknown-pragmas;-Wno-psabi")
# Both workers define draw_strip.
set_source_files_properties(worker/worker.cpp
  PROPERTIES COMPILE_DEFINITIONS draw_strip=draw_strip_scalar)
# Gathering a command's narrow fields into a vector costs more than storing them.
target_compile_options(heddle_doom_render PRIVATE -fno-tree-slp-vectorize)

# heddle imports the workers now, and heddle-doom compiles the IR when it starts.
foreach(worker IN ITEMS vector_worker worker)
  add_custom_command(OUTPUT ${worker}.loom
    COMMAND heddle compile "${CMAKE_CURRENT_SOURCE_DIR}/worker/${worker}.cpp" --emit high
      -o ${worker}.loom
    DEPENDS heddle heddle_cxx "${PROJECT_SOURCE_DIR}/include/heddle/npu.h" worker/${worker}.cpp
      worker/draw.h worker/records.h worker/vector_spans.h worker/worker.h
    COMMENT "Importing Doom's ${worker}.cpp" VERBATIM)
endforeach()
set(pipeline_ir "${CMAKE_CURRENT_SOURCE_DIR}/worker/pipeline.loom")
add_custom_command(OUTPUT builtin_worker.cpp
  COMMAND "${CMAKE_COMMAND}" -DVECTOR_WORKER=vector_worker.loom -DSCALAR_WORKER=worker.loom
    "-DPIPELINE=${pipeline_ir}" -DOUTPUT=builtin_worker.cpp
    -P "${CMAKE_CURRENT_SOURCE_DIR}/render/EmbedWorker.cmake"
  DEPENDS vector_worker.loom worker.loom render/EmbedWorker.cmake "${pipeline_ir}" VERBATIM)
heddle_library(doom_device
  SOURCES render/device_crew.cpp "${CMAKE_CURRENT_BINARY_DIR}/builtin_worker.cpp"
  USES heddle_doom_render heddle_compiler heddle_loader)

heddle_library(doom_engine
  SOURCES engine/display_hooks.cpp engine/draw_hooks.cpp engine/engine.cpp engine/game_data.cpp
  USES heddle_doom_render chocolate_doom)
set_source_files_properties(engine/draw_hooks.cpp PROPERTIES COMPILE_OPTIONS -O2)
foreach(function IN ITEMS
    DEH_Warning G_TimeDemo I_AtExit I_Error I_Quit I_ZoneBase R_RenderPlayerView SDL_GetPrefPath
    Z_Malloc wipe_ScreenWipe I_InitGraphics SDL_CreateRenderer SDL_CreateWindow SDL_LowerBlit)
  target_link_options(heddle_doom_engine INTERFACE "LINKER:--wrap=${function}")
endforeach()

add_subdirectory(viewer)

add_executable(heddle-doom program/commands.cpp program/main.cpp program/statistics.cpp)
target_link_libraries(heddle-doom PRIVATE
  heddle_command_line heddle_doom_device heddle_doom_engine heddle_doom_viewer)
