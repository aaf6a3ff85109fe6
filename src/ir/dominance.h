// The control-flow graph of a function's body, and its dominator tree (Cooper, Harvey and Kennedy,
// "A Simple, Fast Dominance Algorithm", 2001). It lives here because the verifier needs it.
//
// It is a snapshot: make a new one after changing a branch.
#pragma once

#include "ir/function.h"

namespace heddle::ir {

class Dominance {
 public:
  explicit Dominance(const Function& function);

  /// Whether the function's branches are still those from which this was made.
  bool describes(const Function& function) const;

  /// The reachable blocks in reverse postorder, in which a block follows its dominators.
  const std::vector<Block>& order() const { return order_; }
  /// The index in `order`.
  uint32_t position(Block block) const { return nodes_[block].position; }
  bool is_reachable(Block block) const { return position(block) != kUnreached; }
  /// Reachable ones only, once for each edge.
  std::span<const Block> predecessors(Block block) const { return nodes_[block].predecessors; }

  /// None for the entry.
  Block immediate_dominator(Block block) const { return nodes_[block].parent; }
  /// The blocks that `block` dominates immediately, in `order`.
  std::span<const Block> children(Block block) const { return nodes_[block].children; }
  /// In constant time. A block dominates itself. Both must be reachable.
  bool dominates(Block above, Block below) const {
    return nodes_[below].preorder - nodes_[above].preorder < nodes_[above].size;
  }
  Block common_dominator(Block left, Block right) const;

 private:
  static constexpr uint32_t kUnreached = ~uint32_t{0};

  struct Node {
    uint32_t position = kUnreached;
    Block parent;
    /// The subtree is numbered from `preorder` to `preorder + size`.
    uint32_t preorder = 0;
    uint32_t size = 1;
    SmallVector<Block, 2> predecessors;
    SmallVector<Block, 2> children;
  };

  void find_order(const Function& function);
  void find_parents();
  void number_tree();

  std::vector<Block> order_;
  /// The successors of each block of `order_` in turn, each list ended by none.
  std::vector<Block> edges_;
  SideTable<Block, Node> nodes_;
};

}  // namespace heddle::ir
