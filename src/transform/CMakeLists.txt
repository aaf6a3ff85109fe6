heddle_library(transform
  SOURCES
    apply_ranges.cpp canonicalize.cpp code_motion.cpp control_flow.cpp counted_loops.cpp cse.cpp
    dce.cpp expand.cpp if_convert.cpp inline.cpp lane_loops.cpp loop_copier.cpp lower_structure.cpp
    lower_types.cpp merge_stores.cpp messages.cpp narrow.cpp operations.cpp pass_manager.cpp
    promote.cpp promote_memory.cpp reduce_strength.cpp reducer.cpp remove_unused.cpp
    rewrite_arithmetic.cpp rewrite_conditions.cpp rewrite_memory.cpp rewrite_vectors.cpp rotate.cpp
    scalarize.cpp selected_loads.cpp simplify_cfg.cpp ssa.cpp system_v.cpp thread_jumps.cpp
    unroll.cpp whole_program.cpp widen.cpp vectorize/dependences.cpp vectorize/estimates.cpp
    vectorize/idioms.cpp vectorize/loop_body.cpp vectorize/remarks.cpp vectorize/rewriter.cpp
    vectorize/vectorize.cpp vectorize/widener.cpp vectorize/widths.cpp
  USES heddle_analysis)
# It has little to do, and is large otherwise.
set_source_files_properties(system_v.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-Os>)
