heddle_test(selftest
  SOURCES selftest_test.cpp
  USES heddle_selftest)
add_dependencies(selftest_test heddle amdxdna_stand_in)
