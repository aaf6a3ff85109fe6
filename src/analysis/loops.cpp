#include "analysis/loops.h"

#include <algorithm>
#include <utility>

namespace heddle::analysis {

using namespace ir;

Loops::Loops(const Function& function, const Dominance& dominance) : function_(function) {
  SmallVector<Block, 32> headers;
  for (const Block block : dominance.order()) {
    const auto closes_loop = [&](Block source) { return dominance.dominates(block, source); };
    if (std::ranges::any_of(dominance.predecessors(block), closes_loop)) headers.push_back(block);
  }
  if (headers.empty()) return;

  // Loops point at each other, so the list must not move.
  loops_.reserve(headers.size());
  homes_.reserve(function.block_count());
  std::vector<Loop*> outermost(headers.size());
  for (size_t i = headers.size(); i-- > 0;) discover(headers[i], dominance, outermost);
  list_blocks(dominance);
  find_edges(dominance);
}

/// Walks back from the latches. Inner loops are known already, and are crossed in one step:
/// `outermost` leads from each loop towards the outermost one found around it so far.
void Loops::discover(Block header, const Dominance& dominance, std::vector<Loop*>& outermost) {
  SmallVector<Block, 32> work;
  for (const Block source : dominance.predecessors(header)) {
    if (dominance.dominates(header, source)) work.push_back(source);
  }
  Loop& loop = loops_.emplace_back();
  loop.header = header;
  homes_[header].loop = &loop;
  while (!work.empty()) {
    Block block = work.back();
    work.pop_back();
    if (Loop* inner = homes_[block].loop) {
      while (inner != &loop) {
        Loop* outer = std::exchange(outermost[inner - loops_.data()], &loop);
        if (!outer) break;
        inner = outer;
      }
      if (inner == &loop) continue;
      block = inner->header;
      inner->parent = &loop;
      loop.is_innermost = false;
    } else {
      homes_[block].loop = &loop;
    }
    work.append(dominance.predecessors(block));
  }
}

void Loops::list_blocks(const Dominance& dominance) {
  // First how many blocks each loop has, and then where its next one goes.
  std::vector<uint32_t> counts(loops_.size());
  const auto count_of = [&](const Loop* loop) -> uint32_t& { return counts[loop - loops_.data()]; };
  for (const Block block : dominance.order()) {
    if (const Loop* loop = loop_of(block)) ++count_of(loop);
  }
  for (const Loop& loop : loops_) {
    if (loop.parent) count_of(loop.parent) += count_of(&loop);
  }
  blocks_.resize(dominance.order().size());
  uint32_t next_outermost = 0;
  for (const Block block : dominance.order()) {
    Loop* loop = homes_[block].loop;
    if (!loop) continue;
    if (block == loop->header) {
      uint32_t& next = loop->parent ? count_of(loop->parent) : next_outermost;
      loop->blocks = std::span(blocks_).subspan(next, count_of(loop));
      count_of(loop) = std::exchange(next, next + count_of(loop));
      if (loop->parent) loop->depth = loop->parent->depth + 1;
    }
    homes_[block].index = count_of(loop)++;
    blocks_[homes_[block].index] = block;
  }
}

void Loops::find_edges(const Dominance& dominance) {
  for (Loop& loop : loops_) {
    SmallVector<Block, 2> entries;
    SmallVector<Block, 2> latches;
    for (const Block source : dominance.predecessors(loop.header)) {
      (contains(loop, source) ? latches : entries).push_back(source);
    }
    if (latches.size() == 1) loop.latch = latches[0];
    loop.latch_has_one_source = dominance.predecessors(loop.latch).size() == 1;
    if (entries.size() == 1 &&
        function_[function_.terminator(entries[0])].opcode == Opcode::kBranch) {
      loop.preheader = entries[0];
    }
  }
  for (const Block block : dominance.order()) {
    for (const Block target : function_.successors(block)) {
      for (const Loop* loop = loop_of(block); loop && !contains(*loop, target);
           loop = loop->parent) {
        loops_[loop - loops_.data()].exits.push_back({block, target});
      }
    }
  }
}

bool Loops::is_invariant(const Loop& loop, Value value) const {
  return function_.defined_by(value, Opcode::kConstant) ||
         !contains(loop, function_.block_of(value));
}

}  // namespace heddle::analysis
