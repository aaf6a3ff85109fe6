if(NOT TARGET heddle-doom)
  return()
endif()

# The hooks are linked without --wrap: the test stands in for the engine's search of what is visible.
heddle_test(doom
  SOURCES program_test.cpp render_test.cpp "${PROJECT_SOURCE_DIR}/apps/doom/engine/draw_hooks.cpp"
  USES heddle_doom_device chocolate_doom)
add_dependencies(doom_test heddle heddle-doom)
