// Removes the blocks, branches and block arguments that do nothing.
//
// An empty block in front of a loop's header stays: it is the preheader or the latch that loop
// passes need, and it keeps two loops from sharing one header.
#include <algorithm>

#include "transform/control_flow.h"
#include "transform/operations.h"
#include "transform/passes.h"

namespace heddle::transform {
namespace {

using namespace ir;

/// Looking for twins is quadratic in the number of arguments.
constexpr size_t kMostTwinCandidates = 32;

bool are_equal(const Function& function, Value left, Value right) {
  if (left == right) return true;
  const auto bits = function.constant_bits(left);
  return bits && bits == function.constant_bits(right) &&
         function.type(left) == function.type(right);
}

/// What can stand for an argument: the one value that it ever gets, or an earlier twin.
Value find_equal(const Function& function, std::span<const Block> sources, Value argument) {
  const ValueData& data = function[argument];
  const auto passed = [&](Block source, size_t index) {
    return function[function.terminator(source)].operands[index];
  };
  Value only;
  const bool is_single = std::all_of(sources.begin(), sources.end(), [&](Block source) {
    const Value value = passed(source, data.index);
    if (!only && value != argument) only = value;
    return value == argument || are_equal(function, value, only);
  });
  if (is_single) return only;

  for (size_t i = 0; i < std::min<size_t>(data.index, kMostTwinCandidates); ++i) {
    const auto agrees = [&](Block source) {
      return are_equal(function, passed(source, i), passed(source, data.index));
    };
    if (std::all_of(sources.begin(), sources.end(), agrees))
      return function[data.block].arguments[i];
  }
  return {};
}

bool remove_needless_arguments(Function& function, const BlockGraph& graph) {
  bool changed = false;
  for (const Block block : graph.order()) {
    if (block == function.entry()) continue;
    const auto sources = graph.predecessors(block);
    for (size_t i = function[block].arguments.size(); i-- > 0;) {
      const Value argument = function[block].arguments[i];
      if (!function[argument].uses.empty()) {
        const Value equal = find_equal(function, sources, argument);
        if (!equal) continue;
        Builder builder(function, function[block].first);
        function.replace_uses(argument, sources.size() > 1 ? within_reach(builder, equal) : equal);
      }
      for (const Block source : sources) function.erase_operand(function.terminator(source), i);
      function.erase_argument(block, i);
      changed = true;
    }
  }
  return changed;
}

/// A block with one predecessor has no arguments by now.
bool merge_blocks(Function& function, const BlockGraph& graph) {
  for (const Block block : graph.order()) {
    while (const Op branch = function.terminator(block)) {
      if (function[branch].opcode != Opcode::kBranch) break;
      const Block next = function[branch].successors[0];
      if (graph.predecessors(next).size() != 1) break;
      function.erase(branch);
      function.move_tail(function[next].first, block);
    }
  }
  return std::erase_if(function.blocks, [&](Block block) { return !function[block].first; }) > 0;
}

bool can_bypass(const Function& function, const BlockGraph& graph, Block block) {
  if (!only_branches(function, block) || is_cycle_header(graph, block)) return false;
  if (is_cycle_header(graph, function.successors(block)[0])) return false;
  for (const Value argument : function[block].arguments) {
    for (const Use use : function[argument].uses) {
      if (function[use.user].block != block) return false;
    }
  }
  return true;
}

bool bypass_empty_blocks(Function& function, const BlockGraph& graph) {
  bool changed = false;
  // Backward, so that a chain is crossed in one sweep.
  for (size_t i = graph.order().size(); i-- > 0;) {
    const Op op = function.terminator(graph.order()[i]);
    if (!op) continue;
    OpData& branch = function[op];
    for (Block& target : branch.successors) {
      if (!can_bypass(function, graph, target)) continue;
      const OpData& onward = function[function.terminator(target)];
      if (branch.opcode == Opcode::kBranch) {
        Values arguments = onward.operands;
        for (Value& value : arguments) {
          if (function[value].block == target) value = branch.operands[function[value].index];
        }
        function.set_operands(op, arguments);
      } else if (!onward.operands.empty()) {
        continue;
      }
      target = onward.successors[0];
      changed = true;
    }
  }
  return changed;
}

}  // namespace

bool simplify_control_flow(Function& function, const Preferences&) {
  bool changed = false;
  while (function.blocks.size() > 1) {
    for (const Block block : function.blocks)
      changed |= fold_branch(function, function.terminator(block));
    const BlockGraph graph(function);
    if (graph.order().size() < function.blocks.size())
      changed |= remove_unreachable_blocks(function);
    function.blocks = graph.order();
    bool progressed = remove_needless_arguments(function, graph);
    // Merging keeps the number of each block's predecessors, and which blocks head cycles.
    progressed |= merge_blocks(function, graph);
    progressed |= bypass_empty_blocks(function, graph);
    if (!progressed) break;
    changed = true;
  }
  return changed;
}

}  // namespace heddle::transform
