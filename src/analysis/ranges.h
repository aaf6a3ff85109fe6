// The range and known bits of every integer in a function of blocks and branches, and the alignment
// of every pointer.
//
// Facts flow forward through operations and joins. A branch adds what its condition says to the
// blocks that it guards. A loop's arguments start from their first values and are widened until
// they hold, first to the bound that the loop's own test suggests.
#pragma once

#include "analysis/facts.h"
#include "ir/dominance.h"

namespace heddle::analysis {

/// The facts of a value hold where it is computed now: they may rest on the branches above it.
class Ranges {
 public:
  Ranges(const ir::Function& function, const ir::Dominance& dominance);

  Facts of(ir::Value value) const;
  /// With what the branches that lead to `block` add.
  Facts at(ir::Value value, ir::Block block) const { return refine(of(value), value, block, 1); }
  /// Also knows the answer where a branch above made a like comparison.
  std::optional<bool> decide(ir::Predicate predicate, ir::Value left, ir::Value right,
                             ir::Block block) const;

 private:
  /// From `block` on, a value stands in this relation to `other`, or to 0 if that is none.
  struct Relation {
    ir::Block block;
    ir::Predicate predicate;
    ir::Value other;
  };

  enum class Phase : uint8_t { kWiden, kGiveUp, kNarrow };

  void record(ir::Block block, ir::Value condition, bool holds, unsigned depth);
  SmallVector<Relation, 4> relations(ir::Value value, ir::Block block) const;
  Facts refine(Facts facts, ir::Value value, ir::Block block, unsigned depth) const;
  bool sweep(Phase phase);
  bool update_argument(ir::Value argument, bool is_header, Phase phase);
  Facts widen(ir::Value argument, const Facts& before, Facts after) const;
  bool is_up_to_date(const ir::OpData& op) const;
  void update_results(ir::Op op);
  void set(ir::Value value, const Facts& facts);

  const ir::Function& function_;
  const ir::Dominance& dominance_;
  /// A width of 0 means not reached yet.
  SideTable<ir::Value, Facts> facts_;
  /// In the order of their blocks.
  SideTable<ir::Value, SmallVector<Relation, 1>> relations_;
  SideTable<ir::Block, bool> is_visited_;
  /// The sweep in which the facts of each value last changed.
  SideTable<ir::Value, unsigned> changed_in_;
  unsigned sweeps_ = 0;
};

}  // namespace heddle::analysis
