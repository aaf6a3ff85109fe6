heddle_library(xdna_array
  SOURCES
    crews.cpp debugging.cpp design.cpp emit.cpp entry.cpp host_access.cpp host_moves.cpp network.cpp
    patterns.cpp placement.cpp planner.cpp portable.cpp programs.cpp races.cpp
    reach.cpp report.cpp router.cpp single_call.cpp traffic.cpp wiring.cpp
  USES heddle_ir heddle_machine_array)
# Few compilations spend any time in these.
set_source_files_properties(portable.cpp races.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-Os>)
