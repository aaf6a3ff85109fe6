heddle_test(targets
  SOURCES differential_test.cpp image_test.cpp machines.cpp ../planner/pipeline_text.cpp
  USES heddle_compiler heddle_loader heddle_random_program ${CMAKE_DL_LIBS})
add_dependencies(targets_test heddle)
if(HEDDLE_TARGET_AMDGPU)
  target_link_libraries(targets_test PRIVATE heddle_wave_emulator)
endif()
