heddle_library(codegen
  SOURCES
    access_notes.cpp allocator.cpp bookings.cpp checker.cpp coalescer.cpp code.cpp dependence.cpp
    flow.cpp frame.cpp generate.cpp interval_bound.cpp list_scheduler.cpp live_ranges.cpp
    liveness.cpp low_ir.cpp lowering.cpp machine.cpp modes.cpp modulo_scheduler.cpp pipeliner.cpp
    recycler.cpp registers.cpp reservations.cpp schedule_checker.cpp scheduler.cpp scoreboard.cpp
    spiller.cpp
  USES heddle_analysis)
