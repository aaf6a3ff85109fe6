#include "compiler/targets.h"
#include "ir/observer.h"
#include "target/dispatch/dispatch.h"
#include "target/llvm/backend.h"
#include "transform/system_v.h"

namespace heddle::compiler {
namespace {

Status lower_for_system_v(ir::Module& module, const Options& options) {
  // Only LLVM knows how wide the registers will be.
  HEDDLE_TRY(transform::follow_system_v(module, /*register_bytes=*/INT64_MAX));
  return lower(module, kLlvmTarget, options);
}

Result<std::string> write(ir::Module& module) {
  const ir::Phase phase(module, "encode");
  return llvm_ir::write_module(module);
}

Result<std::string> emit_library(ir::Module& module, const Options& options) {
  HEDDLE_TRY(dispatch::refuse_pipelines(module));
  HEDDLE_TRY(lower_for_system_v(module, options));
  return write(module);
}

Result<std::string> emit(ir::Module& module, ir::Function& entry, const Options& options) {
  if (entry.kind != ir::FunctionKind::kPipeline) {
    entry.is_public = true;
    module.erase_functions_if(
        [](const ir::Function& function) { return function.kind == ir::FunctionKind::kPipeline; });
    return emit_library(module, options);
  }
  const ir::Phase phase(module, "dispatch");
  DispatchPlan plan = HEDDLE_TRY(dispatch::add_kernels(module, entry, kLlvmTarget.name));
  HEDDLE_TRY(lower_for_system_v(module, options));
  HEDDLE_TRY(dispatch::privatize_globals(module, plan));
  HEDDLE_TRY(dispatch::add_serial_entry(module, plan));
  return write(module);
}

}  // namespace

// LLVM's own passes come after us, and do best on loops that keep their shape.
const Target kLlvmTarget{.name = "llvm",
                         .preferences = {.native_bits = 64,
                                         .branch_cost = 2,
                                         .narrow_store_cost = 1,
                                         .pointer_registers = 0,
                                         .unroll_budget = 0},
                         .emit = emit,
                         .emit_library = emit_library,
                         .calls_c_library = true};

}  // namespace heddle::compiler
