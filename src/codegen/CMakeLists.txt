heddle_library(codegen
  SOURCES
    access_notes.cpp allocator.cpp checker.cpp code.cpp dependence.cpp flow.cpp frame.cpp
    generate.cpp interference.cpp list_scheduler.cpp liveness.cpp low_ir.cpp lowering.cpp
    modulo_scheduler.cpp pipeliner.cpp reservations.cpp scheduler.cpp scoreboard.cpp
    spiller.cpp
  USES heddle_analysis)
