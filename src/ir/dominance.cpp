#include "ir/dominance.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace heddle::ir {

template <typename ForEach>
void BlockGraph::Lists::fill(size_t positions, ForEach for_each) {
  // Each list's start is kept one place further on, until filling the list has made it its end.
  starts_.resize(positions + 2);
  for_each([&](uint32_t position, Block) { ++starts_[position + 2]; });
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  blocks_.resize(starts_.back());
  for_each([&](uint32_t position, Block block) { blocks_[starts_[position + 1]++] = block; });
}

BlockGraph::BlockGraph(const Function& function) {
  struct Visit {
    Block block;
    std::span<const Block> successors_left;
  };
  SmallVector<Visit, 64> stack;
  const auto enter = [&](Block block) {
    positions_[block] = 0;
    stack.push_back({block, function.successors(block)});
  };

  positions_.reserve(function.block_count());
  order_.reserve(function.blocks.size());
  enter(function.entry());
  while (!stack.empty()) {
    std::span<const Block>& left = stack.back().successors_left;
    if (left.empty()) {
      order_.push_back(stack.back().block);
      stack.pop_back();
      continue;
    }
    // The last successor first, so that the first one comes first in the order.
    const Block next = left.back();
    left = left.first(left.size() - 1);
    if (!is_reachable(next)) enter(next);
  }

  std::ranges::reverse(order_);
  for (size_t i = 0; i < order_.size(); ++i) positions_[order_[i]] = i;
  predecessors_.fill(order_.size(), [&](auto add) {
    for (const Block block : order_) {
      for (const Block next : function.successors(block)) add(position(next), block);
    }
  });
}

Dominance::Dominance(const Function& function) : BlockGraph(function), nodes_(order().size() + 1) {
  find_parents();
  number_tree();
}

void Dominance::find_parents() {
  constexpr uint32_t kNoParent = ~uint32_t{0};
  const auto sweep = [&](bool takes_back_edges) {
    bool changed = false;
    for (uint32_t index = 1; index < order().size(); ++index) {
      const auto sources = predecessors(order()[index]);
      uint32_t parent = position(sources.front());
      if (sources.size() > 1) {
        // The deepest predecessor first keeps the walks short where a long chain of tests joins.
        parent = kNoParent;
        for (auto source = sources.rbegin(); source != sources.rend(); ++source) {
          const uint32_t from = position(*source);
          if (from >= index && !takes_back_edges) continue;
          parent = parent == kNoParent ? from : meet(parent, from);
        }
      }
      changed |= std::exchange(nodes_[index].parent, parent) != parent;
    }
    return changed;
  };
  sweep(false);
  while (sweep(true)) continue;
}

void Dominance::number_tree() {
  const size_t count = order().size();
  // A subtree first learns how much of its parent's comes after it.
  for (size_t index = count - 1; index > 0; --index) {
    Node& parent = nodes_[nodes_[index].parent];
    nodes_[index].preorder = parent.size += nodes_[index].size;
  }
  for (size_t index = 1; index < count; ++index) {
    const Node& parent = nodes_[nodes_[index].parent];
    nodes_[index].preorder = parent.preorder + parent.size + 1 - nodes_[index].preorder;
  }
  children_.fill(count, [&](auto add) {
    for (size_t index = 1; index < count; ++index) add(nodes_[index].parent, order()[index]);
  });
}

uint32_t Dominance::meet(uint32_t left, uint32_t right) const {
  while (left != right) {
    uint32_t& deeper = left > right ? left : right;
    deeper = nodes_[deeper].parent;
  }
  return left;
}

Block Dominance::common_dominator(Block left, Block right) const {
  return left == right ? left : order()[meet(position(left), position(right))];
}

}  // namespace heddle::ir
