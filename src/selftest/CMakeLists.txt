heddle_library(selftest
  SOURCES array_rungs.cpp compiled_rungs.cpp core_rungs.cpp ladder.cpp probes.cpp trial.cpp
  USES heddle_compiler heddle_device heddle_loader heddle_machine_array heddle_machine_core)
