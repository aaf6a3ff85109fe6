// The natural loops of a function's body, and how they nest. A cycle with two ways in is no loop.
//
// A conditional branch passes no arguments, so the tightest loop has two blocks:
//
//   ^header(%i: i32):  ...  cfg.cond_br %again, ^latch, ^exit
//   ^latch:            cfg.br ^header(%next: i32)
//
// Like Dominance, this is a snapshot of the branches.
#pragma once

#include <deque>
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
  /// In reverse postorder, the header first. Those of inner loops are included.
  std::vector<ir::Block> blocks;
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
  const std::deque<Loop>& all() const { return loops_; }
  /// The innermost loop around `block`, or null.
  const Loop* loop_of(ir::Block block) const { return innermost_[block]; }
  unsigned depth(ir::Block block) const { return loop_of(block) ? loop_of(block)->depth : 0; }
  bool contains(const Loop& loop, ir::Block block) const;
  /// Whether `value` is a constant, or is defined outside the loop.
  bool is_invariant(const Loop& loop, ir::Value value) const;

 private:
  void discover(ir::Block header, const ir::Dominance& dominance);
  void describe(Loop& loop, const ir::Dominance& dominance) const;

  const ir::Function& function_;
  std::deque<Loop> loops_;
  SideTable<ir::Block, Loop*> innermost_;
};

}  // namespace heddle::analysis
