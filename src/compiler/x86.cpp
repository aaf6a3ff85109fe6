#include "compiler/targets.h"
#include "ir/observer.h"
#include "target/dispatch/dispatch.h"
#include "target/x86/backend.h"
#include "target/x86/vectors/support.h"

namespace heddle::compiler {
namespace {

using x86::Level;

constexpr transform::Preferences preferences(const transform::VectorUnit* vector_unit) {
  return {.native_bits = 64,
          .branch_cost = 3,
          .narrow_store_cost = 1,
          .pointer_registers = 5,
          .unroll_budget = 160,
          .inline_budget = 60,
          .program_budget = 20000,
          .vector_unit = vector_unit,
          .has_scaled_indexes = true};
}

const Target& target_of(const Options& options) {
  return options.target == kX86Target.name ? kX86Target : kX86BaselineTarget;
}

Level level_of(const Options& options) {
  return options.target == kX86Target.name ? Level::kV3 : Level::kV1;
}

Status lower_for_system_v(ir::Module& module, const Options& options) {
  HEDDLE_TRY(transform::run_passes(module, "system-v", pass_options(target_of(options))));
  return lower(module, target_of(options), options);
}

Status select_lowered(ir::Module& module, const Options& options) {
  return x86::select_instructions(module, level_of(options), options.optimize,
                                  pass_options(target_of(options)));
}

Status select(ir::Module& module, const Options& options) {
  HEDDLE_TRY(lower_for_system_v(module, options));
  return select_lowered(module, options);
}

Result<std::string> write(ir::Module& module, const Options& options, ByteSpan plan) {
  HEDDLE_TRY(select_lowered(module, options));
  std::string listing;
  const bool wants_text = options.emit == Emit::kAssembly;
  const x86::Object object =
      HEDDLE_TRY(x86::emit_object(module, level_of(options), wants_text ? &listing : nullptr));
  if (wants_text) return listing;
  const ir::Phase phase(module, "image");
  return std::string(text_of(x86::write_object_file(object, plan)));
}

Result<std::string> emit_library(ir::Module& module, const Options& options) {
  HEDDLE_TRY(dispatch::refuse_pipelines(module));
  HEDDLE_TRY(lower_for_system_v(module, options));
  return write(module, options, {});
}

Result<std::string> emit(ir::Module& module, ir::Function& entry, const Options& options) {
  const ir::Phase phase(module, "dispatch");
  const bool is_pipeline = entry.kind == ir::FunctionKind::kPipeline;
  if (!is_pipeline) {
    entry.is_public = true;
    // It is in the object anyway, so its kernel only calls it.
    entry.inlining = ir::Inlining::kNever;
  }
  const std::string name(entry.name_text());
  const bool is_low = entry.kind == ir::FunctionKind::kLow;
  const ir::Function& called = is_low ? x86::add_high_caller(module, entry) : entry;
  Result<DispatchPlan> plan = dispatch::add_kernels(module, called, options.target);
  if (!plan.ok() && is_pipeline) return plan.take_error();
  if (!plan.ok()) {
    // A function that no loader could call can still be linked.
    module.erase_functions_if([&](const ir::Function& each) { return is_low && &each == &called; });
    return emit_library(module, options);
  }
  plan->entry = name;
  HEDDLE_TRY(lower_for_system_v(module, options));
  HEDDLE_TRY(dispatch::privatize_globals(module, *plan));
  if (is_pipeline) HEDDLE_TRY(dispatch::add_serial_entry(module, *plan));
  return write(module, options, encode_plan(*plan));
}

}  // namespace

const Target kX86Target{"x86-64",     preferences(&x86::kAvx2), select, emit,
                        emit_library, /*calls_c_library=*/true};
const Target kX86BaselineTarget{"x86-64-v1", preferences(nullptr), select,
                                emit,        emit_library,         /*calls_c_library=*/true};

}  // namespace heddle::compiler
