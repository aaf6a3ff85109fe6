// Turns an entry, pipeline or plain function, into the kernels that a CPU or a GPU dispatches
// (support/dispatch.h). Everything here is High IR, so a target only has functions to compile.
//
//   a CPU:  add_kernels, lower, privatize_globals, add_serial_entry
//   a GPU:  add_kernels, keep_only_kernels, lower, legalize, inline_into_kernels, report_traps,
//           move_to_scratch, expand_block_moves
#pragma once

#include "ir/module.h"
#include "support/dispatch.h"

namespace heddle::dispatch {

/// Adds a kernel for each stage, or one that calls a plain function. Kernels are private and
/// retained. The pipelines of the module go, so `entry` may be gone afterwards.
Result<DispatchPlan> add_kernels(ir::Module& module, const ir::Function& entry,
                                 std::string_view target);

/// For an image that exports nothing else: lets go of all that the kernels do not need.
void keep_only_kernels(ir::Module& module, const DispatchPlan& plan);

/// For sources with no one entry: only an entry can be a pipeline.
Status refuse_pipelines(const ir::Module& module);

/// Gives each lane of a pipeline its own writable globals, in scratch memory. A plain function
/// keeps its globals, which the device must restore before each run. Needs a lowered module.
Status privatize_globals(ir::Module& module, DispatchPlan& plan);

/// For a pipeline, adds a public function of its name and parameters that runs every lane in turn.
/// It returns an `i32`: 0, or the number of a fault. Needs the final plan.
Status add_serial_entry(ir::Module& module, const DispatchPlan& plan);

/// Leaves the kernels as the only functions, with no calls. Recursion, and a call of a function
/// that has no body, are refused at the call. Needs a lowered module.
Status inline_into_kernels(ir::Module& module, const DispatchPlan& plan);

/// A GPU cannot trap, so each `func.unreachable` of the kernels reports a fault and returns.
void report_traps(ir::Module& module, DispatchPlan& plan);

/// Moves the kernels' locals, and the globals that are writable or hold addresses, into each lane's
/// part of scratch memory, so that all memory is of one kind. It adds copies and fills, and leaves
/// no `buffer.alloca`. Needs kernels without calls.
Status move_to_scratch(ir::Module& module, DispatchPlan& plan);

/// For a target with no read-only segment: makes the remaining globals the plan's `data`.
Status move_constants_to_scratch(ir::Module& module, DispatchPlan& plan);

Status check_scratch_size(const DispatchPlan& plan, const Location& location);

/// Turns the `buffer.copy` and `buffer.fill` of a lowered function into loads and stores of at most
/// `widest` bytes, which are aligned. Returns whether there were any.
bool expand_block_moves(ir::Function& function, unsigned widest);

}  // namespace heddle::dispatch
