heddle_library(analysis
  SOURCES
    aliasing.cpp demanded_bits.cpp divergence.cpp facts.cpp forwarding.cpp induction.cpp loops.cpp
    operation_facts.cpp ranges.cpp trip_count.cpp
  USES heddle_ir)
