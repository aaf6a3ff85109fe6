if(NOT HEDDLE_TARGET_AMDGPU)
  return()
endif()

# It must not use the back end: all that it knows of a program comes from LLVM's disassembler.
heddle_library(wave_emulator ALWAYS_OPTIMIZE
  SOURCES decoding.cpp launch.cpp listing.cpp semantics.cpp wave.cpp
  USES heddle_image heddle_ir heddle_test_common)

heddle_test(amdgpu
  SOURCES amdgpu_test.cpp arithmetic_test.cpp batch.cpp programs.cpp ../planner/pipeline_text.cpp
  USES heddle_compiler heddle_differential heddle_random_program heddle_wave_emulator)
add_dependencies(amdgpu_test heddle)
if(TARGET heddle_doom_render)
  target_sources(amdgpu_test PRIVATE doom_test.cpp)
  target_link_libraries(amdgpu_test PRIVATE heddle_doom_render)
endif()
