#include "target/xdna/core/legalize.h"

#include <algorithm>
#include <vector>

#include "runtime/runtime.h"
#include "target/xdna/core/legalize/expand.h"
#include "target/xdna/core/legalize/words.h"
#include "target/xdna/core/vector/expand.h"
#include "target/xdna/core/vector/flatten.h"
#include "target/xdna/core/vector/memory.h"
#include "target/xdna/core/vector/pair_sums.h"
#include "target/xdna/core/vector/support.h"
#include "transform/pass_manager.h"
#include "transform/passes.h"
#include "transform/scalarize.h"

namespace heddle::xdna {

namespace {

/// Adds the functions that still have vectors, if optimizing, to `with_vectors`.
Status legalize_vectors(ir::Module& module, bool optimize,
                        std::vector<ir::Function*>& with_vectors) {
  for (const auto& function : module.functions()) {
    if (!transform::is_optimizable(*function) || !transform::mentions_vectors(*function)) continue;
    note_alignments(*function);
    if (optimize) flatten_loops(*function);
    expand_vectors(*function);
    HEDDLE_TRY(transform::run_passes(*function, "dce"));
  }
  // A long vector becomes a loop over short ones, which may need expanding in turn.
  const transform::VectorSupport support = vector_support();
  const std::vector<ir::Function*> changed = transform::scalarize(module, support);
  for (ir::Function* function : changed) expand_vectors(*function);
  if (!changed.empty()) transform::scalarize(module, support);
  if (!optimize) return {};
  for (const auto& function : module.functions()) {
    if (!transform::is_optimizable(*function)) continue;
    if (widen_block_moves(*function) || transform::mentions_vectors(*function)) {
      note_alignments(*function);
      HEDDLE_TRY(transform::run_passes(*function, transform::kTightenLoops));
      with_vectors.push_back(function.get());
    }
  }
  return {};
}

}  // namespace

Status legalize(ir::Module& module, bool optimize) {
  std::vector<ir::Function*> with_vectors;
  HEDDLE_TRY(legalize_vectors(module, optimize, with_vectors));
  for (const auto& function : module.functions()) HEDDLE_TRY(fix_local_sizes(*function));
  // The core divides only words, and its scalar unit has no floating point.
  runtime::replace_by_calls(module, [](const ir::Arithmetic& operation) {
    return operation.operand_type != ir::kI32 || operation.result_type != ir::kI32;
  });
  Runtime runtime(module, optimize);
  std::vector<ir::Function*> functions;
  // By index: expanding one function adds the run-time functions that it calls.
  for (size_t i = 0; i < module.functions().size(); ++i) {
    ir::Function& function = *module.functions()[i];
    if (function.kind != ir::FunctionKind::kHigh) continue;
    HEDDLE_TRY(expand_operations(function, runtime));
    functions.push_back(&function);
  }
  for (ir::Function* function : functions) HEDDLE_TRY(split_into_words(*function));

  for (ir::Function* function : functions) {
    if (function->is_declaration()) continue;
    if (optimize || runtime::is_routine(*function)) {
      HEDDLE_TRY(transform::run_passes(*function, transform::kCleanup));
      // Folding can leave a narrow value where none may stand, such as a loaded byte in a store.
      HEDDLE_TRY(split_into_words(*function));
    }
    if (std::ranges::count(with_vectors, function) != 0) pair_sums(*function);
    // Even unoptimized: most upper words of 64-bit indexes are never used.
    HEDDLE_TRY(transform::run_passes(*function, "dce"));
  }
  return {};
}

}  // namespace heddle::xdna
