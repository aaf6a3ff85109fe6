#include "target/spirv/backend.h"

#include "runtime/runtime.h"
#include "target/dispatch/dispatch.h"
#include "target/spirv/kernel.h"
#include "target/spirv/legalize.h"
#include "transform/scalarize.h"

namespace heddle::spirv {

Result<Bytes> compile_module(ir::Module& module, DispatchPlan& plan, bool optimize,
                             const transform::PassOptions& passes) {
  transform::scalarize(module);
  runtime::replace_by_calls(module, lacks);
  HEDDLE_TRY(dispatch::inline_into_kernels(module, plan));
  if (optimize) HEDDLE_TRY(transform::run_passes(module, "promote,simplify", passes));
  dispatch::report_traps(module, plan);
  HEDDLE_TRY(dispatch::move_to_scratch(module, plan));
  HEDDLE_TRY(dispatch::move_constants_to_scratch(module, plan));

  ModuleWriter writer;
  for (const Dispatch& dispatch : plan.dispatches) {
    ir::Function& kernel = *module.find_function(dispatch.kernel);
    dispatch::expand_block_moves(kernel, sizeof(uint64_t));
    HEDDLE_TRY(transform::run_passes(kernel, optimize ? "simplify" : "simplify-cfg", passes));
    HEDDLE_TRY(legalize(kernel));
    write_kernel(writer, kernel, dispatch.lanes, plan);
    HEDDLE_TRY(dispatch::check_scratch_size(plan, kernel.location()));
  }
  return writer.finish(encode_plan(plan));
}

}  // namespace heddle::spirv
