heddle_test(sim_array
  SOURCES cores_test.cpp dma_test.cpp random_test.cpp vendor_test.cpp
  USES heddle_sim)
add_dependencies(sim_array_test heddle)
