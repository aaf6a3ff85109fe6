// Where the arguments that a predecessor passes settle a block's test, that predecessor gets a copy
// of the block that goes straight on. This is what makes a flag, or an inlined predicate, cost
// nothing.
#include "analysis/facts.h"
#include "transform/control_flow.h"
#include "transform/operations.h"
#include "transform/passes.h"
#include "transform/ssa.h"

namespace heddle::transform {
namespace {

using namespace ir;
using analysis::Facts;

constexpr unsigned kLargestCopy = 6;
constexpr unsigned kMostRounds = 4;

/// What `value`, as `block` computes it, is when `branch` leads there.
Facts facts_along(const Function& function, const OpData& branch, Block block, Value value,
                  unsigned depth = 3) {
  const ValueData& data = function[value];
  if (function.block_of(value) != block || !analysis::has_facts(data.type) || depth == 0) {
    return analysis::local_facts(function, value, 0);
  }
  if (!data.op) return analysis::local_facts(function, branch.operands[data.index], 2);
  if (!analysis::passes_facts_on(function[data.op])) return Facts::unknown(data.type.bits());
  SmallVector<Facts, 3> operands;
  for (const Value operand : function[data.op].operands) {
    operands.push_back(facts_along(function, branch, block, operand, depth - 1));
  }
  return analysis::result_facts(function, data.op, operands);
}

bool thread_once(Function& function) {
  const BlockGraph graph(function);
  BlockDuplicator duplicator(function);
  for (const Block block : graph.order()) {
    const OpData& test = function[function.terminator(block)];
    if (test.opcode != Opcode::kCondBranch || function[block].arguments.empty()) continue;
    // A way past a header would be a second way into its loop.
    if (is_cycle_header(graph, block) || !can_copy(function, block)) continue;
    if (size_of(function, block) > kLargestCopy) continue;

    SmallVector<Block, 4> sources_for[2];
    for (const Block source : graph.predecessors(block)) {
      const OpData& branch = function[function.terminator(source)];
      const auto condition = facts_along(function, branch, block, test.operands[0]).constant();
      if (condition) sources_for[*condition ? 0 : 1].push_back(source);
    }
    for (const size_t side : {0, 1}) {
      if (sources_for[side].empty()) continue;
      set_branch(function, duplicator.duplicate(block, sources_for[side]), test.successors[side]);
    }
  }
  return duplicator.finish();
}

}  // namespace

bool thread_jumps(Function& function, const Preferences& preferences) {
  remove_unreachable_blocks(function);
  unsigned rounds = 0;
  for (; rounds < kMostRounds && thread_once(function); ++rounds) {
    eliminate_dead_code(function, preferences);
    simplify_control_flow(function, preferences);
  }
  return rounds > 0;
}

}  // namespace heddle::transform
