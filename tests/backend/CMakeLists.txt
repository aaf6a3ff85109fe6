heddle_test(backend
  SOURCES backend_test.cpp harness.cpp stress_program.cpp
  USES heddle_xdna_core heddle_interp heddle_random_program heddle_sim_core)
