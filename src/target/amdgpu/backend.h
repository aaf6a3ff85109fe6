// The back end for AMD's gfx1151 (docs/amdgpu.md): from the kernels of a dispatch plan to Low IR,
// and from that to a code object.
#pragma once

#include "ir/module.h"
#include "support/dispatch.h"
#include "transform/pass_manager.h"

namespace heddle::amdgpu {

/// Needs a lowered module. Leaves only the plan's kernels, as Low IR, and `plan` is then final.
Status select_instructions(ir::Module& module, DispatchPlan& plan, bool optimize,
                           const transform::PassOptions& passes);

/// Low IR text carries its plan in a global, so that it can be compiled by itself.
void store_plan(ir::Module& module, const DispatchPlan& plan);
bool has_plan(const ir::Module& module);
Result<DispatchPlan> load_plan(const ir::Module& module);

struct EmitOptions {
  bool optimize = true;
  bool wants_assembly = false;
  /// Whether the Low IR came from text, and so must be verified.
  bool may_be_edited = true;
};

/// The bytes of the code object, or its assembly.
Result<std::string> emit_kernels(const ir::Module& module, const DispatchPlan& plan,
                                 const EmitOptions& options);

}  // namespace heddle::amdgpu
