// Passes that see every use of a private symbol. They make programs smaller without inlining.
#include <map>

#include "ir/clone.h"
#include "transform/control_flow.h"
#include "transform/operations.h"
#include "transform/passes.h"

namespace heddle::transform {
namespace {

using namespace ir;

/// Larger functions seldom fold away, and trying takes time.
constexpr unsigned kLargestFolded = 150;
/// Each round settles the calls whose arguments the last one made constant.
constexpr int kMostRounds = 12;

struct Mention {
  Function* function;
  Op op;
};

SideTable<Name, std::vector<Mention>> find_mentions(const Module& module) {
  SideTable<Name, std::vector<Mention>> mentions;
  for (const auto& function : module.functions()) {
    function->walk([&](Op op) {
      if (const Name symbol = (*function)[op].symbol)
        mentions[symbol].push_back({function.get(), op});
    });
  }
  return mentions;
}

bool is_unused(const Function& function, const Values& values) {
  return std::ranges::all_of(values, [&](Value value) { return function[value].uses.empty(); });
}

/// Whether nothing is done with the address but to read at it or near it.
bool is_only_read(const Function& function, Value address) {
  for (std::vector<Value> work = {address}; !work.empty();) {
    const Value value = work.back();
    work.pop_back();
    for (const Use use : function[value].uses) {
      const OpData& user = function[use.user];
      const bool reads =
          user.opcode == Opcode::kLoad || (user.opcode == Opcode::kCopy && use.operand == 1);
      if (user.opcode == Opcode::kAdvance) {
        work.push_back(user.result());
      } else if (!reads || user.has_flag(kVolatile)) {
        return false;
      }
    }
  }
  return true;
}

void simplify(Function& function, const Preferences& preferences) {
  for (FunctionPass* pass : {canonicalize, simplify_control_flow, eliminate_common_subexpressions,
                             canonicalize, eliminate_dead_code, simplify_control_flow}) {
    pass(function, preferences);
  }
}

void make_constant(Function& function, Value parameter, uint64_t bits) {
  Builder builder(function, function[function.entry()].first);
  function.replace_uses(parameter, builder.constant(function.type(parameter), bits));
}

class CallFolder {
 public:
  CallFolder(Module& module, const Preferences& preferences)
      : module_(module), preferences_(preferences) {}

  void run() {
    const size_t count = module_.functions().size();
    for (size_t i = 0; i < count; ++i) {
      const Function& function = *module_.functions()[i];
      is_formula_[function.name] = is_formula(function);
    }
    for (size_t i = 0; i < count; ++i) {
      Function& function = *module_.functions()[i];
      if (!is_optimizable(function) || !is_flat(function)) continue;
      for (int round = 0; round < kMostRounds && fold_calls_in(function); ++round) {
        simplify(function, preferences_);
      }
    }
    SideTable<Name, bool> is_trial;
    for (const auto& [key, trial] : trials_) is_trial[trial->name] = true;
    module_.erase_functions_if([&](const Function& function) { return is_trial[function.name]; });
  }

 private:
  using Constants = std::vector<std::optional<uint64_t>>;

  /// Whether it only computes its results, and has no loop.
  static bool is_formula(const Function& function) {
    if (!is_optimizable(function) || !is_flat(function)) return false;
    if (function.inlining == Inlining::kNever) return false;
    bool is_pure = size_of(function, function.blocks) <= kLargestFolded;
    function.walk([&](Op op) {
      is_pure &= function[op].is(kPure | kTerminator) && !function[op].is(kWrites);
    });
    if (!is_pure) return false;
    const BlockGraph graph(function);
    return std::ranges::none_of(graph.order(),
                                [&](Block block) { return is_cycle_header(graph, block); });
  }

  /// A copy of the callee that has been simplified for these arguments.
  const Function& trial(const Function& callee, const Constants& constants) {
    Function*& copy = trials_[{callee.name.index, constants}];
    if (copy) return *copy;
    copy = &clone_function(callee, module_, module_.unique_symbol(callee.name_text()));
    for (size_t i = 0; i < constants.size(); ++i) {
      if (constants[i]) make_constant(*copy, copy->parameters()[i], *constants[i]);
    }
    simplify(*copy, preferences_);
    apply_ranges(*copy, preferences_);
    simplify(*copy, preferences_);
    return *copy;
  }

  bool fold_calls_in(Function& caller) {
    std::vector<Op> calls;
    caller.walk([&](Op op) {
      if (caller[op].opcode == Opcode::kCall && is_formula_[caller[op].symbol]) calls.push_back(op);
    });
    bool changed = false;
    for (auto call = calls.rbegin(); call != calls.rend(); ++call) changed |= fold(caller, *call);
    return changed;
  }

  bool fold(Function& caller, Op call) {
    if (is_unused(caller, caller[call].results)) {
      caller.erase(call);
      return true;
    }
    Constants constants;
    for (const Value argument : caller[call].operands)
      constants.push_back(caller.constant_bits(argument));
    const Function& callee = trial(*module_.find_function(caller[call].symbol), constants);
    if (size_of(callee, callee.blocks) > size_of(caller, call)) return false;
    splice_blocks(caller, call, callee);
    return true;
  }

  Module& module_;
  const Preferences& preferences_;
  SideTable<Name, bool> is_formula_;
  std::map<std::pair<uint32_t, Constants>, Function*> trials_;
};

void prune_parameters(Function& function, std::span<const Mention> calls) {
  for (size_t index = function.parameters().size(); index-- > 0;) {
    const auto constant = [&](const Mention& call) {
      return call.function->constant_bits((*call.function)[call.op].operands[index]);
    };
    const Value parameter = function.parameters()[index];
    const auto first = constant(calls.front());
    if (first &&
        std::ranges::all_of(calls, [&](const Mention& call) { return constant(call) == first; })) {
      make_constant(function, parameter, *first);
    }
    if (!function[parameter].uses.empty()) continue;
    function.erase_argument(function.entry(), index);
    for (const Mention& call : calls) call.function->erase_operand(call.op, index);
  }
}

void prune_results(Function& function, std::span<const Mention> calls) {
  const auto ignores = [](const Mention& call) {
    return is_unused(*call.function, (*call.function)[call.op].results);
  };
  if (function.result_types.empty() || !std::ranges::all_of(calls, ignores)) return;
  for (const Mention& call : calls) {
    for (size_t index = function.result_types.size(); index-- > 0;) {
      call.function->erase_result(call.op, index);
    }
  }
  function.result_types = {};
  function.walk([&](Op op) {
    if (function[op].opcode == Opcode::kReturn) function.set_operands(op, {});
  });
}

}  // namespace

Status freeze_globals(Module& module, const Preferences&) {
  const auto mentions = find_mentions(module);
  SideTable<Name, bool> is_pointed_at;
  for (const auto& global : module.globals()) {
    for (const Global::Pointer& pointer : global->pointers) is_pointed_at[pointer.symbol] = true;
  }
  for (const auto& global : module.globals()) {
    if (global->is_public || is_pointed_at[global->name]) continue;
    global->is_writable &= !std::ranges::all_of(mentions[global->name], [](const Mention& mention) {
      const OpData& op = (*mention.function)[mention.op];
      return op.opcode == Opcode::kGlobal && is_only_read(*mention.function, op.result());
    });
  }
  return {};
}

Status fold_calls(Module& module, const Preferences& preferences) {
  CallFolder(module, preferences).run();
  return {};
}

Status prune_signatures(Module& module, const Preferences&) {
  const auto mentions = find_mentions(module);
  for (const auto& function : module.functions()) {
    const std::vector<Mention>& calls = mentions[function->name];
    const auto is_plain_call = [](const Mention& mention) {
      return mention.function->kind == FunctionKind::kHigh &&
             (*mention.function)[mention.op].opcode == Opcode::kCall;
    };
    if (!is_optimizable(*function) || function->is_public || function->retain) continue;
    if (calls.empty() || !std::ranges::all_of(calls, is_plain_call)) continue;
    prune_parameters(*function, calls);
    prune_results(*function, calls);
  }
  return {};
}

}  // namespace heddle::transform
