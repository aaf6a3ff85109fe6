heddle_library(selftest
  SOURCES array_rungs.cpp core_rungs.cpp ladder.cpp probes.cpp trial.cpp
  USES heddle_device heddle_machine_array heddle_machine_core)
