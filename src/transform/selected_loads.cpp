#include "transform/selected_loads.h"

#include <algorithm>

#include "analysis/aliasing.h"
#include "transform/control_flow.h"
#include "transform/operations.h"

namespace heddle::transform {
namespace {

using namespace ir;
using enum Opcode;

constexpr size_t kMostChoices = 4;
constexpr unsigned kMostLookBack = 32;

/// Adds the pointers that nested selections choose among, down to a limited depth.
void list_choices(const Function& function, Value pointer, Values& choices, size_t depth = 0) {
  const OpData* select = function.defined_by(pointer, kSelect);
  if (!select || depth == kMostChoices) return choices.push_back(pointer);
  list_choices(function, select->operands[1], choices, depth + 1);
  list_choices(function, select->operands[2], choices, depth + 1);
}

bool comes_before(const Function& function, const Dominance& dominance, Op first, Op second) {
  if (function[first].block != function[second].block) {
    return dominance.dominates(function[first].block, function[second].block);
  }
  for (unsigned step = 0; second && step < kMostLookBack; ++step) {
    second = function[second].previous;
    if (second == first) return true;
  }
  return false;
}

/// Whether `load` could read through `pointer` without a fault, as a like access came before it.
bool is_readable(const Function& function, const Dominance& dominance, Value pointer, Op load) {
  if (function[pointer].op && function.attribute(function[pointer].op, analysis::kScratch)) {
    return false;
  }
  return std::ranges::any_of(function[pointer].uses, [&](Use use) {
    const OpData& access = function[use.user];
    return accessed_type(function, access) == function.type(function[load].result()) &&
           access.flags == 0 && access.operands.back() == pointer &&
           comes_before(function, dominance, use.user, load);
  });
}

Value load_each(Builder& builder, Value pointer, Type type, const Values& choices) {
  if (std::ranges::count(choices, pointer) != 0) return builder.load(type, pointer);
  const Values& operands = builder.function().defined_by(pointer, kSelect)->operands;
  const Value if_true = load_each(builder, operands[1], type, choices);
  return builder.select(operands[0], if_true, load_each(builder, operands[2], type, choices));
}

}  // namespace

bool split_selected_loads(Function& function) {
  if (!prepare_flat(function)) return false;
  const Dominance dominance(function);
  bool changed = false;
  function.walk([&](Op op) {
    const OpData& load = function[op];
    if (load.opcode != kLoad || load.flags != 0) return;
    const Value pointer = load.operands[0];
    const Type type = function.type(load.result());
    if (!type.is_number() || !function.defined_by(pointer, kSelect)) return;
    Values choices;
    list_choices(function, pointer, choices);
    const auto is_local = [&](Value choice) { return function.defined_by(choice, kAlloca); };
    const auto is_safe = [&](Value choice) { return is_readable(function, dominance, choice, op); };
    if (choices.size() > kMostChoices || std::ranges::none_of(choices, is_local) ||
        !std::ranges::all_of(choices, is_safe)) {
      return;
    }
    Builder builder(function, op);
    function.replace(op, {load_each(builder, pointer, type, choices)});
    erase_if_unused(function, function[pointer].op);
    changed = true;
  });
  return changed;
}

}  // namespace heddle::transform
