# Headers only: the library is loaded when the device is opened.
target_sources(heddle_device PRIVATE device.cpp features.cpp gpu.cpp runner.cpp)
target_compile_definitions(heddle_device PUBLIC HEDDLE_DEVICE_VULKAN)
target_include_directories(heddle_device SYSTEM PRIVATE "${HEDDLE_VULKAN_HEADERS}")
target_link_libraries(heddle_device PRIVATE SPIRV-Headers::SPIRV-Headers ${CMAKE_DL_LIBS})
