heddle_test(sim_core SOURCES pipeline_test.cpp sim_core_test.cpp vector_test.cpp
  USES heddle_sim_core)
add_dependencies(sim_core_test heddle)
