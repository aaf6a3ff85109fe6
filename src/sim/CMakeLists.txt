add_subdirectory(core)

heddle_library(sim
  SOURCES
    address_walk.cpp array_model.cpp core_pool.cpp dma_channel.cpp dma_memory.cpp firmware.cpp
    locks.cpp memories.cpp processor.cpp simulator.cpp stream.cpp stream_switch.cpp tile_model.cpp
  USES heddle_machine_array heddle_sim_core Threads::Threads
  ALWAYS_OPTIMIZE)
