#include "analysis/loops.h"

namespace heddle::analysis {

using namespace ir;

Loops::Loops(const Function& function, const Dominance& dominance) : function_(function) {
  const std::vector<Block>& order = dominance.order();
  for (size_t i = order.size(); i-- > 0;) discover(order[i], dominance);
  for (size_t i = loops_.size(); i-- > 0;) {
    if (loops_[i].parent) loops_[i].depth = loops_[i].parent->depth + 1;
  }
  for (const Block block : order) {
    for (const Loop* loop = loop_of(block); loop; loop = loop->parent) {
      innermost_[loop->header]->blocks.push_back(block);
    }
  }
  for (Loop& loop : loops_) describe(loop, dominance);
}

/// Walks back from the latches. Inner loops are known already, and are crossed in one step.
void Loops::discover(Block header, const Dominance& dominance) {
  std::vector<Block> work;
  for (const Block source : dominance.predecessors(header)) {
    if (dominance.dominates(header, source)) work.push_back(source);
  }
  if (work.empty()) return;

  Loop& loop = loops_.emplace_back();
  loop.header = header;
  innermost_[header] = &loop;
  while (!work.empty()) {
    Block block = work.back();
    work.pop_back();
    if (const Loop* inner = loop_of(block)) {
      while (inner->parent) inner = inner->parent;
      if (inner == &loop) continue;
      block = inner->header;
      innermost_[block]->parent = &loop;
      loop.is_innermost = false;
    } else {
      innermost_[block] = &loop;
    }
    for (const Block source : dominance.predecessors(block)) work.push_back(source);
  }
}

void Loops::describe(Loop& loop, const Dominance& dominance) const {
  SmallVector<Block, 2> entries;
  SmallVector<Block, 2> latches;
  for (const Block source : dominance.predecessors(loop.header)) {
    (contains(loop, source) ? latches : entries).push_back(source);
  }
  if (latches.size() == 1) loop.latch = latches[0];
  if (entries.size() == 1 &&
      function_[function_.terminator(entries[0])].opcode == Opcode::kBranch) {
    loop.preheader = entries[0];
  }
  for (const Block block : loop.blocks) {
    for (const Block target : function_.successors(block)) {
      if (!contains(loop, target)) loop.exits.push_back({block, target});
    }
  }
}

bool Loops::contains(const Loop& loop, Block block) const {
  const Loop* inner = loop_of(block);
  while (inner && inner->depth > loop.depth) inner = inner->parent;
  return inner == &loop;
}

bool Loops::is_invariant(const Loop& loop, Value value) const {
  return function_.defined_by(value, Opcode::kConstant) ||
         !contains(loop, function_.block_of(value));
}

}  // namespace heddle::analysis
