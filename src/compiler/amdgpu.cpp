#include "compiler/entry.h"
#include "compiler/targets.h"
#include "ir/observer.h"
#include "target/amdgpu/backend.h"
#include "target/dispatch/dispatch.h"

namespace heddle::compiler {
namespace {

/// Leaves the kernels of the entry, as Low IR. They may be that already.
Result<DispatchPlan> make_kernels(ir::Module& module, const Options& options) {
  if (amdgpu::has_plan(module)) return amdgpu::load_plan(module);
  const ir::Phase phase(module, "dispatch");
  const ir::Function& entry = *HEDDLE_TRY(find_entry(module, options.entry));
  DispatchPlan plan = HEDDLE_TRY(dispatch::add_kernels(module, entry, kAmdgpuTarget.name));
  dispatch::keep_only_kernels(module, plan);
  HEDDLE_TRY(lower(module, kAmdgpuTarget, options));
  HEDDLE_TRY(
      amdgpu::select_instructions(module, plan, options.optimize, pass_options(kAmdgpuTarget)));
  return plan;
}

Status select(ir::Module& module, const Options& options) {
  amdgpu::store_plan(module, HEDDLE_TRY(make_kernels(module, options)));
  return {};
}

/// The Low IR of a pipeline is several kernels, and so has no one entry.
Result<std::string> emit_module(ir::Module& module, const Options& options) {
  const bool is_low = amdgpu::has_plan(module);
  const DispatchPlan plan = HEDDLE_TRY(make_kernels(module, options));
  return amdgpu::emit_kernels(module, plan,
                              {options.optimize, options.emit == Emit::kAssembly, is_low});
}

Result<std::string> emit(ir::Module& module, ir::Function&, const Options& options) {
  return emit_module(module, options);
}

}  // namespace

// A branch that parts the lanes runs both its sides anyway.
const Target kAmdgpuTarget{.name = "amdgpu",
                           .preferences = {.native_bits = 64,
                                           .branch_cost = 10,
                                           .narrow_store_cost = 1,
                                           .pointer_registers = 16,
                                           .unroll_budget = 40},
                           .select = select,
                           .emit = emit,
                           .emit_library = emit_module};

}  // namespace heddle::compiler
