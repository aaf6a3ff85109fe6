#include "transform/selected_loads.h"

#include <algorithm>

#include "analysis/aliasing.h"
#include "transform/control_flow.h"
#include "transform/operations.h"

namespace heddle::transform {
namespace {

using namespace ir;
using enum Opcode;

/// Pointers and the selections among them, together.
constexpr size_t kMostNodes = 24;
constexpr unsigned kMostLookBack = 32;

/// Lists `pointer` after all that it is selected from, each once. False if they are too many.
bool list_nodes(const Function& function, Value pointer, Values& nodes, size_t depth = 0) {
  if (std::ranges::count(nodes, pointer) != 0) return true;
  if (const OpData* select = function.defined_by(pointer, kSelect)) {
    if (depth == kMostNodes || !list_nodes(function, select->operands[1], nodes, depth + 1) ||
        !list_nodes(function, select->operands[2], nodes, depth + 1)) {
      return false;
    }
  }
  nodes.push_back(pointer);
  return nodes.size() <= kMostNodes;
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

/// The value that the last node points to.
Value load_each(Builder& builder, const Values& nodes, Type type) {
  Values values;
  const auto value_at = [&](Value node) {
    return values[std::ranges::find(nodes, node) - nodes.begin()];
  };
  for (const Value node : nodes) {
    const OpData* select = builder.function().defined_by(node, kSelect);
    values.push_back(select ? builder.select(select->operands[0], value_at(select->operands[1]),
                                             value_at(select->operands[2]))
                            : builder.load(type, node));
  }
  return values.back();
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
    const auto is_local = [&](Value node) { return function.defined_by(node, kAlloca); };
    const auto is_safe = [&](Value node) {
      return function.defined_by(node, kSelect) || is_readable(function, dominance, node, op);
    };
    Values nodes;
    if (!list_nodes(function, pointer, nodes) || std::ranges::none_of(nodes, is_local) ||
        !std::ranges::all_of(nodes, is_safe)) {
      return;
    }
    Builder builder(function, op);
    function.replace(op, {load_each(builder, nodes, type)});
    erase_if_unused(function, function[pointer].op);
    changed = true;
  });
  return changed;
}

}  // namespace heddle::transform
