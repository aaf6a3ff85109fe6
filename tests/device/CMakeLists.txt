add_subdirectory(stand_in)

heddle_test(device
  SOURCES amdxdna_test.cpp copier.cpp device_test.cpp
  USES heddle_device amdxdna_stand_in)

if(TARGET heddle-doom)
  heddle_test(doom_on_stand_in SOURCES doom_test.cpp)
  add_dependencies(doom_on_stand_in_test amdxdna_stand_in heddle-doom)
endif()
