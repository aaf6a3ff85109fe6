heddle_library(transform
  SOURCES
    canonicalize.cpp control_flow.cpp cse.cpp dce.cpp inline.cpp lower_structure.cpp
    lower_types.cpp operations.cpp pass_manager.cpp remove_unused.cpp rewrite_arithmetic.cpp
    rewrite_conditions.cpp rewrite_memory.cpp simplify_cfg.cpp ssa.cpp
  USES heddle_analysis)
