heddle_library(xdna_core
  SOURCES
    addressing.cpp backend.cpp call_graph.cpp layout.cpp low_builder.cpp machine.cpp memory_plan.cpp
    origins.cpp refine.cpp reports.cpp selection.cpp symbols.cpp
    legalize.cpp legalize/double_words.cpp legalize/expand.cpp legalize/runtime.cpp
    legalize/words.cpp
    vector/arithmetic.cpp vector/block_moves.cpp vector/costs.cpp vector/emitter.cpp
    vector/expand.cpp vector/expand_floats.cpp vector/expand_ieee.cpp vector/expand_products.cpp
    vector/flatten.cpp vector/masks.cpp vector/memory.cpp vector/modes.cpp vector/order.cpp
    vector/pair_sums.cpp vector/patterns.cpp vector/selector.cpp vector/shuffle_network.cpp
    vector/shuffle_plan.cpp vector/support.cpp
  USES heddle_codegen heddle_runtime heddle_machine_core heddle_machine_array)
