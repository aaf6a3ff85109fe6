heddle_library(fuzz_targets
  SOURCES binary_targets.cpp mutate_words.cpp text_targets.cpp targets.cpp
    "${PROJECT_SOURCE_DIR}/src/cli/npy.cpp" "${PROJECT_SOURCE_DIR}/src/cli/plan_text.cpp"
  USES heddle_compiler heddle_loader heddle_random_program heddle_test_common)
if(TARGET heddle_doom_render)
  target_sources(heddle_fuzz_targets PRIVATE capture_target.cpp)
  target_compile_definitions(heddle_fuzz_targets PRIVATE HEDDLE_DOOM)
  target_link_libraries(heddle_fuzz_targets PUBLIC heddle_doom_render)
endif()

heddle_test(fuzz SOURCES fuzz_test.cpp USES heddle_fuzz_targets)

heddle_library(fuzz_entry SOURCES entry.cpp USES heddle_fuzz_targets)
if(HEDDLE_FUZZ)
  add_executable(heddle-fuzz $<TARGET_OBJECTS:heddle_fuzz_entry>)
  target_link_libraries(heddle-fuzz PRIVATE heddle_fuzz_targets -fsanitize=fuzzer)
endif()
