// Named passes, and the standard orders in which they run.
//
// Any pass may run alone on any verified module. It gives equivalent IR, and leaves alone what it
// does not understand: pipelines, Low IR and, for most loop passes, structured control flow.
#pragma once

#include <span>
#include <string_view>

#include "ir/module.h"
#include "transform/preferences.h"

namespace heddle::transform {

/// Exactly one of `on_function`, `on_module` and `sequence` is set.
struct Pass {
  std::string_view name;
  std::string_view summary;
  /// Runs on each High function that has a body. Returns whether it found anything to do.
  bool (*on_function)(ir::Function&, const Preferences&) = nullptr;
  Status (*on_module)(ir::Module&, const Preferences&) = nullptr;
  /// The names of other passes, with commas between.
  std::string_view sequence;
  /// Whether it is only for functions of blocks and branches, without regions or views.
  bool needs_flat = false;
};

/// -O0: leaves blocks and branches, with no regions, views, `config.get`, `index` or `offset`.
constexpr std::string_view kLower = "lower";
/// -O2: lowers, then optimizes. Removes the private symbols that nothing needs.
constexpr std::string_view kOptimize = "optimize";
/// The same for the smallest code, given a `program_budget` of zero.
constexpr std::string_view kShrink = "shrink";
/// For a target to run after its legalization. It brings in no new integer width, and no minimum,
/// maximum, negation, multiplication or division.
constexpr std::string_view kCleanup = "cleanup";
/// For the loops that `scalarize` makes.
constexpr std::string_view kTightenLoops = "tighten-loops";
/// Optimizes for a reader: keeps structured control flow, views and names.
constexpr std::string_view kTidy = "tidy";

/// Sequences included.
std::span<const Pass> all_passes();
const Pass* find_pass(std::string_view name);

struct PassOptions {
  Preferences preferences;
  /// Verifies after each pass, and names the pass that broke the IR.
  bool verify_each = false;
};

/// Runs passes and sequences, named with commas between, on a verified module. An unknown name is
/// an error before anything runs.
Status run_passes(ir::Module& module, std::string_view names, const PassOptions& options = {});
/// The same on one function. A pass that needs the whole module is an error.
Status run_passes(ir::Function& function, std::string_view names, const PassOptions& options = {});

}  // namespace heddle::transform
