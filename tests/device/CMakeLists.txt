add_subdirectory(stand_in)

heddle_test(device
  SOURCES amdxdna_test.cpp copier.cpp device_test.cpp
  USES heddle_device amdxdna_stand_in)
