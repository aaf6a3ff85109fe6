#include "compiler/targets.h"
#include "ir/observer.h"
#include "target/dispatch/dispatch.h"
#include "target/spirv/backend.h"
#include "transform/messages.h"

namespace heddle::compiler {
namespace {

constexpr uint32_t kLogBytes = 32 << 10;

Result<std::string> emit(ir::Module& module, ir::Function& entry, const Options& options) {
  if (options.emit == Emit::kAssembly) {
    return Error("the spirv target has no assembly text").hint("give the module to spirv-dis");
  }
  const ir::Phase phase(module, "dispatch");
  DispatchPlan plan = HEDDLE_TRY(dispatch::add_kernels(module, entry, kSpirvTarget.name));
  dispatch::keep_only_kernels(module, plan);
  HEDDLE_TRY(
      transform::lower_messages(module, options.log_bytes != 0 ? options.log_bytes : kLogBytes));
  HEDDLE_TRY(lower(module, kSpirvTarget, options));
  phase.next("encode");
  const Bytes bytes =
      HEDDLE_TRY(spirv::compile_module(module, plan, options.optimize, pass_options(kSpirvTarget)));
  return std::string(text_of(bytes));
}

}  // namespace

// The driver's compiler comes after us, and knows its machine better.
const Target kSpirvTarget{
    .name = "spirv",
    .preferences = {.native_bits = 64, .narrow_store_cost = 1, .unroll_budget = 40},
    .emit = emit};

}  // namespace heddle::compiler
