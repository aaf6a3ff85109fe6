heddle_library(xdna_core
  SOURCES
    addressing.cpp backend.cpp call_graph.cpp layout.cpp low_builder.cpp machine.cpp memory_plan.cpp
    refine.cpp reports.cpp selection.cpp
    legalize.cpp legalize/double_words.cpp legalize/expand.cpp legalize/runtime.cpp
    legalize/words.cpp
  USES heddle_codegen heddle_runtime heddle_machine_core heddle_machine_array)
