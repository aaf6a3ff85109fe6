// Which values are the same in all the lanes of a wave, when lanes may part at branches.
//
// A wave has one program counter. When its lanes part, it runs the earliest block at which any lane
// waits, in one fixed order of the blocks. That rule fits any control-flow graph, irreducible ones
// included. The blocks at which lanes may wait while a block runs are its thread frontier (Diamos
// and others, "SIMD Re-Convergence at Thread Frontiers", 2011), and all else follows from those:
//
// - A block's arguments diverge if a predecessor can run while lanes already wait there.
// - A value is overtaken if it can be defined again while lanes that still need it wait, as when
//   they have left a loop early. Each lane must then keep its own copy.
#pragma once

#include "analysis/loops.h"

namespace heddle::analysis {

/// How a block ends. Blocks are numbered in the order in which a wave prefers them.
struct Branching {
  SmallVector<uint32_t, 2> successors;
  /// Whether lanes may go both ways at once.
  bool is_divergent = false;
};

/// Later blocks, in rising order.
using Frontier = std::vector<uint32_t>;

/// `frontier` with `blocks` added.
Frontier joined(Frontier frontier, std::span<const uint32_t> blocks);

/// The thread frontier of each block. The first block of a frontier has the rest in its own.
std::vector<Frontier> find_frontiers(std::span<const Branching> blocks);

class Divergence {
 public:
  /// The function is blocks and branches, without calls or locals. `sources` differ from lane to
  /// lane. Lanes that load from one address at once are taken to get one value.
  Divergence(const ir::Function& function, std::span<const ir::Value> sources);

  /// The reachable blocks in the order that the answers hold for. A block follows its dominators,
  /// and a loop's exits follow the whole loop, so lanes meet again as early as they can.
  const std::vector<ir::Block>& order() const { return order_; }

  bool is_divergent(ir::Value value) const { return is_divergent_[value]; }
  /// Such a value is also divergent.
  bool is_overtaken(ir::Value value) const { return is_overtaken_[value]; }

 private:
  bool is_short_way_out(const Loops& loops, ir::Block block) const;
  void find_order();
  void mark(ir::Value value);
  /// Returns whether a branch turned out to be divergent.
  bool propagate();
  void mark_joins(const std::vector<Frontier>& frontiers);
  void mark_overtaken(uint32_t position, const Frontier& frontier);

  const ir::Function& function_;
  const ir::Dominance dominance_;
  std::vector<ir::Block> order_;
  SideTable<ir::Block, uint32_t> positions_;
  std::vector<Branching> branchings_;
  SideTable<ir::Value, bool> is_divergent_;
  SideTable<ir::Value, bool> is_overtaken_;
  std::vector<ir::Value> pending_;
  /// By position, the last search of `mark_overtaken` that came there.
  std::vector<uint32_t> reached_;
  uint32_t search_ = 0;
};

}  // namespace heddle::analysis
