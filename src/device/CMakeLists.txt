heddle_library(device
  SOURCES
    c_api.cpp catalogue.cpp hosted.cpp queue.cpp
    amdxdna/context.cpp amdxdna/device.cpp amdxdna/diagnosis.cpp amdxdna/discovery.cpp
    amdxdna/driver.cpp amdxdna/system.cpp
    sim/device.cpp
  USES heddle_support heddle_sim Threads::Threads)
if(HEDDLE_TARGET_X86 AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  add_subdirectory(cpu)
endif()
if(HEDDLE_VULKAN)
  add_subdirectory(vulkan)
endif()
