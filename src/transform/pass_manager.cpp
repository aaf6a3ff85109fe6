#include "transform/pass_manager.h"

#include <algorithm>
#include <array>
#include <bitset>

#include "ir/observer.h"
#include "ir/verifier.h"
#include "support/text.h"
#include "transform/control_flow.h"
#include "transform/operations.h"
#include "transform/passes.h"

namespace heddle::transform {
namespace {

constexpr Pass on_module(std::string_view name, std::string_view summary, ModulePass* run) {
  return {.name = name, .summary = summary, .on_module = run};
}

constexpr Pass on_flat(std::string_view name, std::string_view summary, FunctionPass* run) {
  return {.name = name, .summary = summary, .on_function = run, .needs_flat = true};
}

constexpr Pass sequence(std::string_view name, std::string_view summary, std::string_view names) {
  return {.name = name, .summary = summary, .sequence = names};
}

constexpr Pass kPasses[] = {
    on_module("resolve-config", "Replaces config.get by its value", resolve_config),
    on_module("lower-views", "Turns views into buffers and byte offsets", lower_views),
    {"lower-scf", "Turns structured control flow into blocks and branches", lower_structure},
    on_module("lower-index", "Turns index and offset into i64, after the three above", lower_index),
    on_module("scalarize", "Turns vectors into scalars, after the four above", scalarize_all),
    on_module("system-v", "Passes structs to other compilers as x86-64 does", apply_system_v),

    on_module("inline", "Inlines calls, callees first", inline_calls),
    on_module("remove-unused", "Removes private symbols that nothing needs", remove_unused_symbols),
    on_module("freeze-globals", "Makes private data constant if nothing writes it", freeze_globals),
    on_module("fold-calls", "Settles calls of pure functions by their constants", fold_calls),
    on_module("prune-signatures", "Drops needless parameters and results", prune_signatures),
    {"promote", "Turns locals and their fields into values", promote_locals},
    {"canonicalize", "Folds constants and applies algebra", canonicalize},
    {"cse", "Reuses values and loads, and drops idle stores", eliminate_common_subexpressions},
    {"dce", "Removes unused operations, arguments and results", eliminate_dead_code},
    {"simplify-cfg", "Merges blocks and removes needless arguments", simplify_control_flow},
    on_flat("thread-jumps", "Skips a test on the paths that settle it", thread_jumps),
    on_flat("if-convert", "Turns short branches into selections", convert_branches),

    on_flat("ranges", "Simplifies by ranges, known bits and alignment", apply_ranges),
    on_flat("trim-bits", "Removes masks and extensions of bits that nothing reads", trim_bits),
    on_flat("narrow", "Does 64-bit arithmetic at the native width where that is enough",
            narrow_integers),
    on_flat("expand-division", "Divides by constants with multiplications and shifts",
            expand_division),
    {"expand-strides", "Makes the multiplication in buffer.advance explicit", expand_strides},

    on_flat("rotate", "Moves a loop's test to its bottom", rotate_loops),
    {"licm", "Moves invariant code out of loops", hoist_invariants},
    on_flat("promote-memory", "Keeps a memory word in a value while a loop updates it",
            promote_memory),
    on_flat("vectorize", "Does many trips of an inner loop at once, in vectors", vectorize_loops),
    on_flat("reduce-strength", "Steps pointers through loops, and counts trips down",
            reduce_strength),
    on_flat("unroll", "Replaces short loops of known length by straight code", unroll_fully),
    on_flat("unroll-partially", "Unrolls where asked to, or to gather bytes into words",
            unroll_partially),
    on_flat("predicate", "Flattens inner loops whose branches guard loads and stores",
            predicate_loops),
    on_flat("merge-stores", "Joins neighbouring narrow stores", merge_stores),
    on_flat("sink", "Moves operations down to the branch that needs them", sink_operations),

    sequence(kLower, "What -O0 runs", "resolve-config,lower-views,lower-scf,lower-index"),
    sequence("simplify", "The cheap passes that follow each larger one",
             "canonicalize,simplify-cfg,cse,canonicalize,dce,simplify-cfg"),
    sequence(
        kOptimize, "What -O2 runs",
        "remove-unused,lower,promote,simplify,inline,remove-unused,promote,simplify,"
        // Give loops and branches their final shape.
        "thread-jumps,if-convert,rotate,simplify,ranges,narrow,simplify,licm,"
        "unroll,promote,simplify,thread-jumps,if-convert,promote-memory,"
        // Make the arithmetic cheap.
        "ranges,narrow,expand-division,simplify,licm,vectorize,reduce-strength,narrow,"
        "simplify,predicate,unroll,unroll-partially,simplify,merge-stores,expand-strides,cleanup,"
        "remove-unused"),
    sequence("shrink-calls", "One round of what works across functions without copying code",
             "remove-unused,freeze-globals,simplify,fold-calls,remove-unused,prune-signatures,"
             "inline,remove-unused,promote,simplify,ranges,narrow,simplify"),
    sequence(kShrink, "What runs for a program that would not fit its target",
             "remove-unused,lower,promote,simplify,shrink-calls,thread-jumps,if-convert,"
             "shrink-calls,shrink-calls,thread-jumps,if-convert,simplify,merge-stores,"
             "expand-strides,cleanup,remove-unused"),
    sequence(kCleanup, "What a target runs after its legalization",
             "canonicalize,simplify-cfg,cse,ranges,trim-bits,canonicalize,licm,cse,dce,"
             "simplify-cfg,sink"),
    sequence(kTightenLoops, "What a target runs after scalarize",
             "simplify,licm,reduce-strength,simplify,expand-strides"),
    sequence(kTidy, "What --emit high runs",
             "inline,remove-unused,canonicalize,cse,licm,canonicalize,dce"),
};

/// Indexes into `kPasses`. A sequence follows its passes, to mark where it ends.
struct Steps {
  std::array<uint8_t, 255> indexes{};
  uint8_t size = 0;
};

/// A name that is mistyped in the table stops the build.
constexpr void add_steps(std::string_view name, Steps& steps) {
  size_t index = 0;
  while (kPasses[index].name != name) ++index;
  for (std::string_view rest = kPasses[index].sequence; !rest.empty();) {
    const size_t length = std::min(rest.find(','), rest.size());
    add_steps(rest.substr(0, length), steps);
    rest.remove_prefix(std::min(length + 1, rest.size()));
  }
  steps.indexes[steps.size++] = index;
}

constexpr auto kSteps = [] {
  std::array<Steps, std::size(kPasses)> all;
  for (size_t index = 0; index < all.size(); ++index) add_steps(kPasses[index].name, all[index]);
  return all;
}();

Status expand(std::string_view names, std::vector<const Pass*>& passes) {
  if (trim(names).empty()) return {};
  for (const std::string_view name : split(names, ',')) {
    const Pass* pass = find_pass(trim(name));
    if (!pass) {
      std::string known;
      for (const Pass& other : kPasses) known += fmt::format(" {}", other.name);
      return Error("no pass is called '{}'", trim(name)).hint("the passes are:" + known);
    }
    const Steps& steps = kSteps[pass - kPasses];
    for (size_t i = 0; i < steps.size; ++i) passes.push_back(&kPasses[steps.indexes[i]]);
  }
  return {};
}

Status blame(const Pass& pass, const Status& verdict) {
  if (verdict.ok()) return {};
  return Error(verdict.error().location(), "the pass '{}' broke the IR: {}", pass.name,
               verdict.error().message());
}

/// Whether the pass goes on until it finds nothing more to do.
bool exhausts_itself(const Pass& pass) {
  return pass.on_function == canonicalize || pass.on_function == eliminate_dead_code ||
         pass.on_function == simplify_control_flow ||
         pass.on_function == eliminate_common_subexpressions;
}

/// Skips a pass that has nothing left to do, for as long as no other finds anything either.
Status run_on(ir::Function& function, std::span<const Pass* const> passes,
              const PassOptions& options) {
  if (!is_optimizable(function)) return {};
  std::bitset<std::size(kPasses)> is_idle;
  // No pass brings regions or views back.
  bool is_known_flat = false;
  for (const Pass* pass : passes) {
    if (pass->needs_flat && !is_known_flat) is_known_flat = is_flat(function);
    if (pass->on_function && !is_idle[pass - kPasses] && (is_known_flat || !pass->needs_flat)) {
      const ir::Phase phase(function.module(), pass->name);
      const bool changed = pass->on_function(function, options.preferences);
      if (changed) is_idle.reset();
      is_idle[pass - kPasses] = !changed || exhausts_itself(*pass);
      if (options.verify_each) {
        phase.next("verify");
        HEDDLE_TRY(blame(*pass, ir::verify(function)));
      }
    }
    ir::show_after(pass->name, function);
  }
  return {};
}

/// Each function goes through the whole run of passes while it is in the cache, and may grow by
/// what the others have left of the program's budget.
Status run_on_each(ir::Module& module, std::span<const Pass* const> passes, PassOptions options) {
  const auto may_grow = [](const Pass* pass) {
    return pass->on_function == unroll_fully || pass->on_function == unroll_partially ||
           pass->on_function == vectorize_loops;
  };
  const bool shares_budget = module.functions().size() > 1 && std::ranges::any_of(passes, may_grow);
  const unsigned budget = options.preferences.program_budget;
  unsigned size = shares_budget ? size_of(module) : 0;
  for (const auto& function : module.functions()) {
    if (shares_budget) size -= size_of(*function, function->blocks);
    options.preferences.program_budget = budget - std::min(size, budget);
    HEDDLE_TRY(run_on(*function, passes, options));
    if (shares_budget) size += size_of(*function, function->blocks);
  }
  return {};
}

bool needs_module(const Pass* pass) { return pass->on_module != nullptr; }

}  // namespace

std::span<const Pass> all_passes() { return kPasses; }

const Pass* find_pass(std::string_view name) {
  for (const Pass& pass : kPasses) {
    if (pass.name == name) return &pass;
  }
  return nullptr;
}

Status run_passes(ir::Module& module, std::string_view names, const PassOptions& options) {
  std::vector<const Pass*> passes;
  HEDDLE_TRY(expand(names, passes));
  for (auto first = passes.begin();;) {
    const auto last = std::find_if(first, passes.end(), needs_module);
    HEDDLE_TRY(run_on_each(module, {first, last}, options));
    if (last == passes.end()) return {};
    const ir::Phase phase(module, (*last)->name);
    HEDDLE_TRY((*last)->on_module(module, options.preferences));
    if (options.verify_each) {
      phase.next("verify");
      HEDDLE_TRY(blame(**last, ir::verify(module)));
    }
    ir::show_after((*last)->name, module);
    first = last + 1;
  }
}

Status run_passes(ir::Function& function, std::string_view names, const PassOptions& options) {
  std::vector<const Pass*> passes;
  HEDDLE_TRY(expand(names, passes));
  for (const Pass* pass : passes) {
    if (needs_module(pass)) return Error("the pass '{}' needs a whole module", pass->name);
  }
  return run_on(function, passes, options);
}

}  // namespace heddle::transform
