heddle_library(machine_array
  SOURCES
    configuration.cpp dma.cpp geometry.cpp listing.cpp registers.cpp stream_switch.cpp
    transaction.cpp
  USES heddle_support
  ALWAYS_OPTIMIZE)
# It only makes text for people.
set_source_files_properties(listing.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-Os>)
