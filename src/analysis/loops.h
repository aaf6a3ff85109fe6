// The natural loops of a function's body, and how they nest. A cycle with two ways in is no loop.
//
// A conditional branch passes no arguments, so the tightest loop has two blocks:
//
//   ^header(%i: i32):  ...  cfg.cond_br %again, ^latch, ^exit
//   ^latch:            cfg.br ^header(%next: i32)
//
// Like Dominance, this is a snapshot of the branches.
#pragma once

#include <vector>

#include "ir/dominance.h"

namespace heddle::analysis {

struct Edge {
  ir::Block from;
  ir::Block to;
};

struct Loop {
  ir::Block header;
  /// The only way in, if there is just one and it ends in `cfg.br`.
  ir::Block preheader;
  /// The source of the back edge, if there is just one.
  ir::Block latch;
  bool latch_has_one_source = false;
  /// The header, and then each after all that lead to it within a trip. Those of inner loops are
  /// included, and each inner loop's lie together.
  std::span<const ir::Block> blocks;
  /// The edges that leave.
  std::vector<Edge> exits;
  const Loop* parent = nullptr;
  /// 1 for an outermost loop.
  unsigned depth = 1;
  bool is_innermost = true;
};

class Loops {
 public:
  Loops(const ir::Function& function, const ir::Dominance& dominance);
  Loops(const Loops&) = delete;
  Loops& operator=(const Loops&) = delete;

  /// Each loop comes before those around it.
  const std::vector<Loop>& all() const { return loops_; }
  /// The innermost loop around `block`, or null.
  const Loop* loop_of(ir::Block block) const { return homes_[block].loop; }
  unsigned depth(ir::Block block) const { return loop_of(block) ? loop_of(block)->depth : 0; }
  bool contains(const Loop& loop, ir::Block block) const {
    return homes_[block].index - homes_[loop.header].index < loop.blocks.size();
  }
  /// Whether `value` is a constant, or is defined outside the loop.
  bool is_invariant(const Loop& loop, ir::Value value) const;

 private:
  struct Home {
    Loop* loop = nullptr;
    /// The block's place in `blocks_`.
    uint32_t index = ~uint32_t{0};
  };

  void discover(ir::Block header, const ir::Dominance& dominance, std::vector<Loop*>& outermost);
  void list_blocks(const ir::Dominance& dominance);
  void find_edges(const ir::Dominance& dominance);

  const ir::Function& function_;
  std::vector<Loop> loops_;
  SideTable<ir::Block, Home> homes_;
  std::vector<ir::Block> blocks_;
};

}  // namespace heddle::analysis
