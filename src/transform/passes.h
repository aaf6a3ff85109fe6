// Every pass, for the pass manager and for passes that call others. pass_manager.cpp says what each
// does, and whether it needs a flat function; each file says how.
#pragma once

#include "ir/module.h"
#include "transform/preferences.h"

namespace heddle::transform {

using ModulePass = Status(ir::Module& module, const Preferences& preferences);
using FunctionPass = bool(ir::Function& function, const Preferences& preferences);

FunctionPass lower_structure;
ModulePass resolve_config;
ModulePass lower_views;
ModulePass lower_index;

ModulePass scalarize_all;
ModulePass apply_system_v;

ModulePass inline_calls;
ModulePass remove_unused_symbols;
ModulePass freeze_globals;
ModulePass fold_calls;
ModulePass prune_signatures;

FunctionPass promote_locals;
bool promote_chosen_locals(ir::Function& function, const std::function<bool(ir::Value)>& is_chosen);
FunctionPass canonicalize;
FunctionPass eliminate_common_subexpressions;
FunctionPass eliminate_dead_code;
FunctionPass simplify_control_flow;
FunctionPass thread_jumps;
FunctionPass convert_branches;
FunctionPass predicate_loops;

FunctionPass apply_ranges;
FunctionPass trim_bits;
FunctionPass narrow_integers;
FunctionPass expand_division;
FunctionPass expand_strides;

FunctionPass rotate_loops;
FunctionPass hoist_invariants;
FunctionPass promote_memory;
FunctionPass vectorize_loops;
FunctionPass reduce_strength;
FunctionPass unroll_fully;
FunctionPass unroll_partially;
FunctionPass merge_stores;
FunctionPass sink_operations;

/// Whether function passes run on it.
inline bool is_optimizable(const ir::Function& function) {
  return function.kind == ir::FunctionKind::kHigh && !function.is_declaration();
}

}  // namespace heddle::transform
