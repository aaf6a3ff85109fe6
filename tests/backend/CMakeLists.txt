heddle_test(backend
  SOURCES backend_test.cpp harness.cpp random_program.cpp
  USES heddle_xdna_core heddle_interp heddle_sim_core)
