// Inlines calls, callees first, so that a callee is measured as it will finally be.
//
// A call that arrives with an inlined body is not looked at again, and a function that calls itself
// is never inlined; so recursion of any shape comes to an end.
#include <algorithm>

#include "ir/clone.h"
#include "support/source_files.h"
#include "transform/control_flow.h"
#include "transform/operations.h"
#include "transform/passes.h"

namespace heddle::transform {
namespace {

using namespace ir;

/// No request makes a function larger than this.
constexpr unsigned kLargestFunction = 50'000;
/// Nor do all requests together copy more than this: a chain of them may double at each level.
constexpr int64_t kMostRequestedCopies = 200'000;
/// Inlined locals never share their stack, so a caller takes only one callee with more than this.
constexpr uint64_t kSmallFrameBytes = 256;
/// A call in a loop, or one that passes constants or locals, is worth this many times the budget.
constexpr unsigned kPromisingFactor = 4;

/// Each level of inlining copies the levels below it again. Past this many, a large callee stays.
constexpr unsigned kMostLevels = 24;

struct Summary {
  bool is_done = false;
  bool is_recursive = false;
  /// Whether a region holds a return.
  bool returns_early = false;
  /// Whether each local has a constant size.
  bool has_fixed_frame = true;
  unsigned size = 0;
  unsigned nesting = 0;
  /// The longest chain of calls that has been inlined into it.
  unsigned levels = 0;
  uint64_t frame_bytes = 0;
};

struct Site {
  Op call;
  unsigned loop_depth;
  unsigned nesting;
  bool is_chosen = false;
};

unsigned nesting_of(const Function& function, Op op, unsigned* loops = nullptr) {
  unsigned depth = 0;
  for (; (op = function[function[op].block].parent); ++depth) {
    const Opcode opcode = function[op].opcode;
    if (loops && (opcode == Opcode::kFor || opcode == Opcode::kWhile)) ++*loops;
  }
  return depth;
}

Summary summarize(const Function& function) {
  Summary summary{.is_done = true, .size = size_of(function, function.blocks)};
  function.walk([&](Op op) {
    const OpData& data = function[op];
    summary.is_recursive |= data.opcode == Opcode::kCall && data.symbol == function.name;
    summary.returns_early |= data.opcode == Opcode::kReturn && function[data.block].parent;
    if (data.is(kHasRegions))
      summary.nesting = std::max(summary.nesting, nesting_of(function, op) + 1);
    if (data.opcode == Opcode::kAlloca) {
      const auto bytes = function.constant_bits(data.operands[0]);
      summary.has_fixed_frame &= bytes.has_value();
      summary.frame_bytes += std::min(bytes.value_or(0), kMaxObjectBytes);
    }
  });
  return summary;
}

template <typename Visit>
void for_each_call(const Function& function, Visit&& visit) {
  function.walk([&](Op op) {
    if (function[op].opcode == Opcode::kCall) visit(op);
  });
}

/// A fault or a hot spot in `std::copy` is best shown at the line that called it.
void adopt_library_code(Function& caller, const Function& callee, uint32_t first_copy, Place call) {
  const auto is_library = [&](Place place) {
    return is_library_file(caller.module().text(place.file));
  };
  if (!is_library(callee.place)) return;
  for (uint32_t index = first_copy; index < caller.op_count(); ++index) {
    if (Place& place = caller[Op{index}].place; is_library(place)) place = call;
  }
}

/// Copies a callee's body over one call.
class Splice {
 public:
  Splice(Function& caller, Op call, const Function& callee)
      : caller_(caller), call_(call), callee_(callee), cloner_(callee, caller) {
    for (size_t i = 0; i < callee.parameters().size(); ++i) {
      cloner_.map(callee.parameters()[i], caller[call].operands[i]);
    }
  }

  /// For one block that ends in its only return.
  void in_line() {
    for (const Op op : callee_.ops(callee_.entry())) {
      if (callee_[op].is_terminator()) {
        Values results;
        for (const Value value : callee_[op].operands) results.push_back(cloner_(value));
        caller_.replace(call_, results);
      } else {
        cloner_.clone(op, caller_[call_].block, call_);
      }
    }
  }

  /// For any one block: returns leave a scope.
  void as_scope() {
    Builder builder(caller_, call_);
    const Op scope = builder.scope("return", callee_.result_types);
    const Block body = caller_[scope].regions[0];
    for (const Op op : callee_.ops(callee_.entry())) cloner_.clone(op, body);
    caller_.walk(body, [&](Op op) {
      OpData& data = caller_[op];
      if (data.opcode != Opcode::kReturn) return;
      data.opcode = data.block == body ? Opcode::kYield : Opcode::kLeave;
      if (data.block != body) data.successors = {body};
    });
    caller_.replace(call_, caller_[scope].results);
  }

 private:
  Function& caller_;
  Op call_;
  const Function& callee_;
  Cloner cloner_;
};

/// A local is one slot for a whole run, so it may as well be made first. Loops that hold none can
/// be copied.
void gather_locals(Function& function) {
  std::vector<Op> locals;
  function.walk([&](Op op) {
    const OpData& data = function[op];
    if (data.opcode != Opcode::kAlloca || data.block == function.entry()) return;
    if (function.constant_bits(data.operands[0])) locals.push_back(op);
  });
  const Op first = function[function.entry()].first;
  for (const Op local : locals) {
    function.move_before(local, first);
    Builder builder(function, local);
    function.set_operand(local, 0, within_reach(builder, function[local].operands[0]));
  }
}

class Inliner {
 public:
  Inliner(Module& module, const Preferences& preferences)
      : module_(module), preferences_(preferences), program_size_(size_of(module)) {}

  void run() {
    for (const auto& function : module_.functions()) count_calls(*function, 1);
    for (Function* function : callees_first()) {
      if (!is_optimizable(*function)) continue;
      const int64_t size_before = size_of(*function, function->blocks);
      const unsigned levels = inline_into(*function);
      if (levels > 0) {
        gather_locals(*function);
        for (FunctionPass* pass :
             {promote_locals, canonicalize, simplify_control_flow, eliminate_dead_code}) {
          pass(*function, preferences_);
        }
      }
      summaries_[function->name] = summarize(*function);
      summaries_[function->name].levels = levels;
      program_size_ += summaries_[function->name].size - size_before;
    }
  }

 private:
  void count_calls(const Function& function, int change) {
    for_each_call(function, [&](Op call) { calls_[function[call].symbol] += change; });
  }

  std::vector<Function*> callees_first() const {
    std::vector<Function*> order;
    SideTable<Name, bool> is_seen;
    std::vector<std::pair<Function*, bool>> stack;
    for (const auto& root : module_.functions()) {
      stack.emplace_back(root.get(), false);
      while (!stack.empty()) {
        Function* function = stack.back().first;
        const bool is_expanded = stack.back().second;
        stack.pop_back();
        if (is_expanded) order.push_back(function);
        if (is_expanded || std::exchange(is_seen[function->name], true)) continue;
        stack.emplace_back(function, true);
        for_each_call(*function, [&](Op call) {
          stack.emplace_back(module_.find_function((*function)[call].symbol), false);
        });
      }
    }
    return order;
  }

  static std::vector<Site> find_sites(const Function& caller) {
    std::vector<Site> sites;
    for_each_call(caller, [&](Op call) { sites.push_back({.call = call}); });
    if (sites.empty()) return sites;
    const LoopNest nest(caller);
    for (Site& site : sites) {
      site.loop_depth = nest.loops.depth(caller[site.call].block);
      site.nesting = nesting_of(caller, site.call, &site.loop_depth);
    }
    return sites;
  }

  /// Returns the longest chain of calls that it has taken in.
  unsigned inline_into(Function& caller) {
    remove_unreachable_blocks(caller);
    std::vector<Site> sites = find_sites(caller);
    choose(caller, sites);
    unsigned levels = 0;
    // Backward, so that splitting a block moves each operation only once.
    for (auto site = sites.rbegin(); site != sites.rend(); ++site) {
      if (!site->is_chosen) continue;
      levels = std::max(levels, summaries_[caller[site->call].symbol].levels + 1);
      splice(caller, site->call);
    }
    return levels;
  }

  /// The deepest loops have first call on the budget.
  void choose(const Function& caller, std::vector<Site>& sites) {
    std::vector<Site*> by_depth;
    for (Site& site : sites) by_depth.push_back(&site);
    std::sort(by_depth.begin(), by_depth.end(), [](const Site* a, const Site* b) {
      return a->loop_depth != b->loop_depth ? a->loop_depth > b->loop_depth : a < b;
    });
    unsigned size = size_of(caller, caller.blocks);
    int64_t program_size = program_size_;
    bool has_large_frame = false;
    for (Site* site : by_depth) {
      const Function& callee = *module_.find_function(caller[site->call].symbol);
      const Summary summary = summaries_[callee.name];
      if (!can_inline(caller, *site, callee, summary)) continue;
      const bool is_large_frame = summary.frame_bytes > kSmallFrameBytes;
      const unsigned grown = size + std::max(summary.size, 1u);
      // A callee's only call moves its code; any other copies it.
      const int64_t growth =
          int64_t{calls_[callee.name] == 1 ? 0 : summary.size} - size_of(caller, site->call);
      if (grown > kLargestFunction) continue;
      if (callee.inlining == Inlining::kAlways) {
        if (summary.size > preferences_.inline_budget) {
          if (requested_copies_ + summary.size > kMostRequestedCopies) continue;
          requested_copies_ += summary.size;
        }
      } else {
        if (summary.levels >= kMostLevels && summary.size > preferences_.inline_budget) continue;
        if (is_large_frame && has_large_frame) continue;
        if (growth > 0 && (program_size + growth > preferences_.program_budget ||
                           !is_worthwhile(caller, *site, summary)))
          continue;
      }
      site->is_chosen = true;
      size = grown;
      program_size += growth;
      has_large_frame |= is_large_frame;
    }
  }

  static bool can_inline(const Function& caller, const Site& site, const Function& callee,
                         const Summary& summary) {
    if (!summary.is_done || summary.is_recursive || !summary.has_fixed_frame) return false;
    if (callee.inlining == Inlining::kNever) return false;
    if (callee.target && caller.target && callee.target != caller.target) return false;
    if (callee.blocks.size() > 1) return site.nesting == 0 && !summary.returns_early;
    return site.nesting + summary.nesting < kMaxNesting;
  }

  bool is_worthwhile(const Function& caller, const Site& site, const Summary& summary) const {
    const OpData& call = caller[site.call];
    bool is_promising = site.loop_depth > 0;
    for (const Value argument : call.operands) {
      is_promising |=
          caller.constant_bits(argument) || caller.defined_by(argument, Opcode::kAlloca);
    }
    return summary.size <= preferences_.inline_budget * (is_promising ? kPromisingFactor : 1);
  }

  void splice(Function& caller, Op call) {
    const Function& callee = *module_.find_function(caller[call].symbol);
    const bool was_last = --calls_[callee.name] == 0 && !callee.retain;
    if (was_last) {
      program_size_ -= summaries_[callee.name].size;
    } else {
      count_calls(callee, 1);
    }

    const uint32_t first_copy = caller.op_count();
    const Place call_place = caller[call].place;
    Splice splice(caller, call, callee);
    const bool returns_early = summaries_[callee.name].returns_early;
    const bool ends_in_return = callee[callee.terminator(callee.entry())].opcode == Opcode::kReturn;
    if (callee.blocks.size() == 1 && ends_in_return && !returns_early) {
      splice.in_line();
    } else if (returns_early || caller[caller[call].block].parent) {
      splice.as_scope();
    } else {
      splice_blocks(caller, call, callee);
    }
    adopt_library_code(caller, callee, first_copy, call_place);
  }

  Module& module_;
  const Preferences& preferences_;
  int64_t program_size_;
  int64_t requested_copies_ = 0;
  SideTable<Name, Summary> summaries_;
  SideTable<Name, int> calls_;
};

}  // namespace

Status inline_calls(Module& module, const Preferences& preferences) {
  Inliner(module, preferences).run();
  return {};
}

}  // namespace heddle::transform
