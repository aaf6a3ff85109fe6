#include "ir/dominance.h"

namespace heddle::ir {

Dominance::Dominance(const Function& function) {
  // References into the table must stay good.
  nodes_.reserve(function.block_count());
  order_.reserve(function.blocks.size());
  edges_.reserve(3 * function.blocks.size());
  find_order(function);
  find_parents();
  number_tree();
}

void Dominance::find_order(const Function& function) {
  struct Visit {
    Block block;
    size_t successors_left;
  };
  SmallVector<Visit, 32> stack;
  const auto enter = [&](Block block) {
    nodes_[block].position = 0;
    stack.push_back({block, function.successors(block).size()});
  };

  enter(function.entry());
  while (!stack.empty()) {
    Visit& visit = stack.back();
    if (visit.successors_left == 0) {
      order_.push_back(visit.block);
      stack.pop_back();
      continue;
    }
    // The last successor first, so that the first one comes first in the order.
    const Block next = function.successors(visit.block)[--visit.successors_left];
    if (!is_reachable(next)) enter(next);
  }

  std::ranges::reverse(order_);
  for (size_t i = 0; i < order_.size(); ++i) {
    nodes_[order_[i]].position = i;
    for (const Block next : function.successors(order_[i])) {
      nodes_[next].predecessors.push_back(order_[i]);
      edges_.push_back(next);
    }
    edges_.emplace_back();
  }
}

bool Dominance::describes(const Function& function) const {
  if (function.entry() != order_.front()) return false;
  // A block is looked at only after a branch to it was found again, so it is still in the body.
  const Block* edge = edges_.data();
  for (const Block block : order_) {
    for (const Block next : function.successors(block)) {
      if (*edge++ != next) return false;
    }
    if (*edge++) return false;
  }
  return true;
}

void Dominance::find_parents() {
  for (bool changed = true; changed;) {
    changed = false;
    for (const Block block : std::span(order_).subspan(1)) {
      Block parent;
      // The deepest predecessor first keeps the walks short where a long chain of tests joins.
      const auto sources = predecessors(block);
      for (auto source = sources.rbegin(); source != sources.rend(); ++source) {
        if (*source != order_.front() && !nodes_[*source].parent) continue;
        parent = parent ? common_dominator(parent, *source) : *source;
      }
      changed |= nodes_[block].parent != parent;
      nodes_[block].parent = parent;
    }
  }
}

void Dominance::number_tree() {
  for (size_t i = order_.size() - 1; i > 0; --i) {
    const Node& node = nodes_[order_[i]];
    nodes_[node.parent].size += node.size;
  }
  for (const Block block : std::span(order_).subspan(1)) {
    Node& parent = nodes_[nodes_[block].parent];
    const Node* sibling = parent.children.empty() ? nullptr : &nodes_[parent.children.back()];
    nodes_[block].preorder = sibling ? sibling->preorder + sibling->size : parent.preorder + 1;
    parent.children.push_back(block);
  }
}

Block Dominance::common_dominator(Block left, Block right) const {
  while (left != right) {
    Block& deeper = position(left) > position(right) ? left : right;
    deeper = nodes_[deeper].parent;
  }
  return left;
}

}  // namespace heddle::ir
