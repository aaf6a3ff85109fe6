// Puts a variable with several definitions into SSA form (Cytron and others, 1991).
//
// A block gets an argument only if it lies on the iterated dominance frontier of the definitions,
// and only once something asks for the value there.
#pragma once

#include "ir/clone.h"
#include "ir/dominance.h"

namespace heddle::transform {

/// Handles one variable at a time. Every block must be reachable, and no one else may change a
/// branch meanwhile.
class SsaBuilder {
 public:
  explicit SsaBuilder(ir::Function& function);

  const ir::Dominance& dominance() const { return dominance_; }

  void begin(ir::Type type, ir::Name name, std::span<const ir::Block> defining_blocks);
  void define(ir::Block block, ir::Value value);
  /// The last value defined in `block` so far, or else the one that reaches it. The blocks that
  /// dominate it must have all their definitions.
  ir::Value current(ir::Block block);
  /// Passes the variable to the arguments that were made.
  void finish();

 private:
  struct Node {
    SmallVector<ir::Block, 2> frontier;
    /// The `cfg.br` on the edge from each predecessor, once the block has needed an argument.
    SmallVector<ir::Op, 2> branches;
    /// The last variable for which the block is on the frontier, and for which `value` holds.
    uint32_t joins = 0;
    uint32_t knows = 0;
    ir::Value value;
  };

  ir::Block nearest_mark_above(ir::Block block) const;

  ir::Function& function_;
  ir::Dominance dominance_;
  std::vector<Node> nodes_;
  uint32_t variable_ = 0;
  ir::Type type_;
  ir::Name name_;
  /// The blocks where the variable may change: those that define it, and the joins.
  std::vector<ir::Block> marks_;
  std::vector<ir::Block> unfinished_;
};

/// Gives some predecessors of a block a copy of their own.
class BlockDuplicator {
 public:
  explicit BlockDuplicator(ir::Function& function)
      : function_(function), cloner_(function, function) {}

  /// Each of `sources` must end in `cfg.br` to `block`. Returns the copy.
  ir::Block duplicate(ir::Block block, std::span<const ir::Block> sources);
  /// Mends the uses that either a value or its copy can now reach. Returns whether there was any
  /// copy.
  bool finish();

 private:
  ir::Function& function_;
  ir::Cloner cloner_;
  std::vector<ir::Value> originals_;
  SideTable<ir::Value, SmallVector<ir::Value, 2>> copies_;
  bool has_copied_ = false;
};

}  // namespace heddle::transform
