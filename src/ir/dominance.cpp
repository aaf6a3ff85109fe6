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
    uint32_t successors_left;
    std::span<const Block> successors;
  };
  SmallVector<Visit, 64> stack;
  // The successors of the blocks as they are finished: reaching them through a block is slow.
  SmallVector<std::span<const Block>, 64> finished;
  const auto enter = [&](Block block) {
    positions_[block] = 0;
    const std::span<const Block> successors = function.successors(block);
    stack.push_back({block, static_cast<uint32_t>(successors.size()), successors});
  };

  positions_.reserve(function.block_count());
  order_.reserve(function.blocks.size());
  enter(function.entry());
  while (!stack.empty()) {
    Visit& visit = stack.back();
    if (visit.successors_left == 0) {
      order_.push_back(visit.block);
      finished.push_back(visit.successors);
      stack.pop_back();
      continue;
    }
    // The last successor first, so that the first one comes first in the order.
    const Block next = visit.successors[--visit.successors_left];
    if (!is_reachable(next)) enter(next);
  }

  std::ranges::reverse(order_);
  for (size_t i = 0; i < order_.size(); ++i) positions_[order_[i]] = i;
  predecessors_.fill(order_.size(), [&](auto add) {
    for (size_t i = 0; i < order_.size(); ++i) {
      for (const Block next : finished[order_.size() - 1 - i]) add(position(next), order_[i]);
    }
  });
}

Dominance::Dominance(const Function& function) : BlockGraph(function), nodes_(order().size() + 1) {
  find_parents();
  children_.fill(order().size(), [&](auto add) {
    for (size_t index = 1; index < order().size(); ++index)
      add(nodes_[index].parent, order()[index]);
  });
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
  number_tree();
  // A branch back to a dominator changes nothing. Any other closes a cycle with two ways in.
  const auto has_second_way_in = [&](Block block) {
    return std::ranges::any_of(predecessors(block), [&](Block source) {
      return position(source) > position(block) && !dominates(block, source);
    });
  };
  if (std::ranges::none_of(order(), has_second_way_in)) return;
  while (sweep(true)) continue;
  for (Node& each : nodes_) each.size = 1;
  number_tree();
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
