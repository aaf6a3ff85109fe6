target_sources(heddle_device PRIVATE console.cpp device.cpp guard.cpp pages.cpp pool.cpp program.cpp)
target_compile_definitions(heddle_device PRIVATE HEDDLE_DEVICE_CPU)
