// The control-flow graph of a function's body, and its dominator tree (Cooper, Harvey and Kennedy,
// "A Simple, Fast Dominance Algorithm", 2001). It lives here because the verifier needs it.
//
// It is a snapshot: make a new one after changing a branch.
#pragma once

#include "ir/function.h"

namespace heddle::ir {

/// The order of the blocks and their predecessors, for those who need no dominators.
class BlockGraph {
 public:
  explicit BlockGraph(const Function& function);

  /// The reachable blocks in reverse postorder, in which a block follows its dominators.
  const std::vector<Block>& order() const { return order_; }
  /// The index in `order`.
  uint32_t position(Block block) const { return positions_[block]; }
  bool is_reachable(Block block) const { return position(block) != kUnreached; }
  /// Reachable ones only, once for each edge, by rising position.
  std::span<const Block> predecessors(Block block) const {
    return is_reachable(block) ? predecessors_[position(block)] : std::span<const Block>();
  }

 protected:
  /// A list of blocks for each position, all in one array.
  class Lists {
   public:
    /// `for_each(add)` calls `add(position, block)` for each entry, and is called twice.
    template <typename ForEach>
    void fill(size_t positions, ForEach for_each);

    std::span<const Block> operator[](uint32_t position) const {
      return {blocks_.data() + starts_[position], blocks_.data() + starts_[position + 1]};
    }

   private:
    std::vector<uint32_t> starts_;
    std::vector<Block> blocks_;
  };

 private:
  static constexpr uint32_t kUnreached = ~uint32_t{0};

  std::vector<Block> order_;
  SideTable<Block, uint32_t> positions_{kUnreached};
  Lists predecessors_;
};

class Dominance : public BlockGraph {
 public:
  explicit Dominance(const Function& function);

  /// None for the entry.
  Block immediate_dominator(Block block) const {
    return is_reachable(block) && position(block) > 0 ? order()[node(block).parent] : Block{};
  }
  /// The blocks that `block` dominates immediately, in `order`.
  std::span<const Block> children(Block block) const {
    return is_reachable(block) ? children_[position(block)] : std::span<const Block>();
  }
  /// In constant time. A block dominates itself. Both must be reachable.
  bool dominates(Block above, Block below) const {
    return node(below).preorder - node(above).preorder < node(above).size;
  }
  Block common_dominator(Block left, Block right) const;

 private:
  struct Node {
    /// The position of the immediate dominator.
    uint32_t parent = 0;
    /// The subtree is numbered from `preorder` to `preorder + size`.
    uint32_t preorder = 0;
    uint32_t size = 1;
  };

  /// A block that is new or unreachable gets the spare node at the end.
  const Node& node(Block block) const {
    return nodes_[std::min<size_t>(position(block), order().size())];
  }
  uint32_t meet(uint32_t left, uint32_t right) const;
  void find_parents();
  void number_tree();

  /// By position.
  std::vector<Node> nodes_;
  Lists children_;
};

}  // namespace heddle::ir
