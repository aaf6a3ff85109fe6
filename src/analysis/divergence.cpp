#include "analysis/divergence.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace heddle::analysis {

Frontier joined(Frontier frontier, std::span<const uint32_t> blocks) {
  for (const uint32_t block : blocks) {
    const auto place = std::lower_bound(frontier.begin(), frontier.end(), block);
    if (place == frontier.end() || *place != block) frontier.insert(place, block);
  }
  return frontier;
}

std::vector<Frontier> find_frontiers(std::span<const Branching> blocks) {
  std::vector<Frontier> frontiers(blocks.size());
  for (uint32_t block = 0; block < blocks.size();) {
    uint32_t next = block + 1;
    const auto leave_for = [&](std::span<const uint32_t> targets) {
      const Frontier waiting = joined(frontiers[block], targets);
      if (waiting.size() < 2) return;
      Frontier& first = frontiers[waiting[0]];
      if (std::includes(first.begin(), first.end(), waiting.begin() + 1, waiting.end())) return;
      first = joined(std::move(first), std::span(waiting).subspan(1));
      next = std::min(next, waiting[0]);
    };
    // The lanes may end here, or there may be none.
    leave_for({});
    if (blocks[block].is_divergent) {
      leave_for(blocks[block].successors);
    } else {
      for (const uint32_t& successor : blocks[block].successors) leave_for({&successor, 1});
    }
    block = next;
  }
  return frontiers;
}

Divergence::Divergence(const ir::Function& function, std::span<const ir::Value> sources)
    : function_(function), dominance_(function) {
  find_order();
  branchings_.resize(order_.size());
  reached_.resize(order_.size());
  for (uint32_t position = 0; position < order_.size(); ++position) {
    for (const ir::Block successor : function.successors(order_[position])) {
      branchings_[position].successors.push_back(positions_[successor]);
    }
  }
  for (const ir::Value source : sources) mark(source);
  while (propagate()) {
    const std::vector<Frontier> frontiers = find_frontiers(branchings_);
    mark_joins(frontiers);
    for (uint32_t position = 0; position < order_.size(); ++position) {
      mark_overtaken(position, frontiers[position]);
    }
  }
}

/// Such a block had better run as soon as lanes leave by it: the lanes of all a loop's exits then
/// wait in one place. The test before a latch is left alone, so that the latch follows it.
bool Divergence::is_short_way_out(const Loops& loops, ir::Block block) const {
  constexpr size_t kMostOperations = 16;
  const ir::Block source = dominance_.immediate_dominator(block);
  const Loop* loop = loops.loop_of(source);
  const auto successors = function_.successors(block);
  if (!loop || dominance_.predecessors(block).size() != 1 || successors.size() != 1 ||
      dominance_.position(successors[0]) <= dominance_.position(block) ||
      dominance_.dominates(block, successors[0]) ||
      std::ranges::count(function_.successors(source), loop->latch) != 0) {
    return false;
  }
  size_t count = 0;
  for (ir::Op op = function_[block].first; op && count <= kMostOperations; op = function_[op].next)
    ++count;
  return count <= kMostOperations;
}

/// A preorder of the dominator tree, in which a block that leaves a loop waits for the loop's end.
void Divergence::find_order() {
  const Loops loops(function_, dominance_);
  const std::vector<ir::Block>& blocks = dominance_.order();
  SideTable<ir::Block, std::vector<ir::Block>> followers;
  SideTable<ir::Block, bool> is_exit;
  SideTable<ir::Block, uint32_t> sizes(1);
  for (size_t index = blocks.size(); index-- > 1;) {
    const ir::Block block = blocks[index];
    ir::Block leader = dominance_.immediate_dominator(block);
    const Loop* innermost = is_short_way_out(loops, block) ? nullptr : loops.loop_of(leader);
    for (const Loop* loop = innermost; loop && !loops.contains(*loop, block); loop = loop->parent) {
      leader = loop->header;
      is_exit[block] = true;
    }
    followers[leader].push_back(block);
    const uint32_t size = sizes[block];
    sizes[leader] += size;
  }

  // The short side of a branch goes first, so that a long chain of tests keeps few lanes waiting.
  const auto rank = [&](ir::Block block) {
    const bool is_join = dominance_.predecessors(block).size() > 1;
    return std::tuple(std::as_const(is_exit)[block], is_join,
                      is_join ? 0 : std::as_const(sizes)[block], dominance_.position(block));
  };
  for (std::vector<ir::Block> stack = {function_.entry()}; !stack.empty();) {
    const ir::Block block = stack.back();
    stack.pop_back();
    positions_[block] = order_.size();
    order_.push_back(block);
    std::vector<ir::Block>& next = followers[block];
    std::sort(next.begin(), next.end(),
              [&](ir::Block left, ir::Block right) { return rank(left) > rank(right); });
    stack.insert(stack.end(), next.begin(), next.end());
  }
}

void Divergence::mark(ir::Value value) {
  if (!std::exchange(is_divergent_[value], true)) pending_.push_back(value);
}

bool Divergence::propagate() {
  bool found_branch = false;
  while (!pending_.empty()) {
    const ir::Value value = pending_.back();
    pending_.pop_back();
    for (const ir::Use& use : function_[value].uses) {
      const ir::OpData& user = function_[use.user];
      if (!dominance_.is_reachable(user.block)) continue;
      if (user.opcode == ir::Opcode::kBranch) {
        mark(function_[user.successors[0]].arguments[use.operand]);
      } else if (user.opcode == ir::Opcode::kCondBranch) {
        branchings_[positions_[user.block]].is_divergent = found_branch = true;
      }
      for (const ir::Value result : user.results) mark(result);
    }
  }
  return found_branch;
}

void Divergence::mark_joins(const std::vector<Frontier>& frontiers) {
  for (uint32_t position = 0; position < order_.size(); ++position) {
    for (const uint32_t successor : branchings_[position].successors) {
      if (!std::ranges::binary_search(frontiers[position], successor)) continue;
      for (const ir::Value argument : function_[order_[successor]].arguments) mark(argument);
    }
  }
}

void Divergence::mark_overtaken(uint32_t position, const Frontier& frontier) {
  const ir::Block block = order_[position];
  const auto is_dominated = [&](uint32_t other) {
    return other != position && dominance_.dominates(block, order_[other]);
  };
  std::vector<uint32_t> stack;
  std::ranges::copy_if(frontier, std::back_inserter(stack), is_dominated);
  if (stack.empty()) return;

  // Where the waiting lanes can go before they next run this block.
  ++search_;
  while (!stack.empty()) {
    const uint32_t next = stack.back();
    stack.pop_back();
    if (std::exchange(reached_[next], search_) == search_) continue;
    std::ranges::copy_if(branchings_[next].successors, std::back_inserter(stack), is_dominated);
  }
  const auto check = [&](ir::Value value) {
    for (const ir::Use& use : function_[value].uses) {
      if (reached_[positions_[function_[use.user].block]] != search_) continue;
      is_overtaken_[value] = true;
      return mark(value);
    }
  };
  for (const ir::Value argument : function_[block].arguments) check(argument);
  for (const ir::Op op : function_.ops(block)) {
    if (function_[op].opcode == ir::Opcode::kConstant) continue;
    for (const ir::Value result : function_[op].results) check(result);
  }
}

}  // namespace heddle::analysis
