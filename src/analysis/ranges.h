// The range and known bits of the integers in a function of blocks and branches, and the alignment
// of its pointers.
//
// Facts flow forward through operations and joins. A branch adds what its condition says to the
// blocks that it guards. Each value is computed once, after those that it draws on; only values
// that draw on each other go round, from their first values, and are widened until they hold, first
// to the bound that the loop's own test suggests.
#pragma once

#include "analysis/facts.h"
#include "ir/dominance.h"

namespace heddle::analysis {

/// The facts of a value hold where it is computed now: they may rest on the branches above it.
class Ranges {
 public:
  Ranges(const ir::Function& function, const ir::Dominance& dominance);
  /// Studies only `wanted`, and what those draw on. Of other values it knows little.
  Ranges(const ir::Function& function, const ir::Dominance& dominance,
         std::span<const ir::Value> wanted);

  Facts of(ir::Value value) const;
  /// With what the branches that lead to `block` add.
  Facts at(ir::Value value, ir::Block block) const { return refined(value, block, 1); }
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

  /// A value's place in `nodes_`, where it follows all that dominate it.
  using Number = uint32_t;
  using Numbers = SmallVector<Number, 64>;

  struct Node {
    ir::Value value;
    /// Its part of `relations_`, in the order of the blocks.
    uint32_t first_relation = 0;
    uint32_t relation_count = 0;
    /// For the search for cycles: when it was reached, and the earliest that it leads back to.
    uint32_t reached = 0;
    uint32_t earliest = 0;
    bool is_solved = false;
    /// The sweep in which the facts last changed.
    uint32_t changed_in = 0;
    /// A width of 0 means not known yet.
    Facts facts;
  };

  enum class Phase : uint8_t { kStart, kWiden, kGiveUp, kNarrow };

  const Node& node(ir::Value value) const { return nodes_[numbers_[value]]; }
  void number_values();
  void find_relations();
  template <typename Note>
  void read_condition(ir::Value condition, bool holds, unsigned depth, Note note) const;
  template <typename Visit>
  void for_each_relation(ir::Value value, ir::Block block, Visit visit) const;
  Facts refined(ir::Value value, ir::Block block, unsigned depth) const;

  void list_unsolved(ir::Value value, ir::Block block, unsigned depth, Numbers& list) const;
  void list_sources(ir::Value value, Numbers& list) const;
  void solve(Number root);
  void solve_cycle(std::span<Number> members);
  bool is_header(ir::Block block) const;
  bool update(Node& changing, Phase phase);
  Facts argument_facts(const Node& argument, Phase phase) const;
  Facts widen(ir::Value argument, const Facts& before, Facts after) const;
  bool is_up_to_date(const ir::OpData& op) const;
  Facts operation_facts(ir::Value result) const;

  const ir::Function& function_;
  const ir::Dominance& dominance_;
  /// 0 for a constant, and for what has no facts.
  SideTable<ir::Value, Number> numbers_;
  std::vector<Node> nodes_;
  std::vector<Relation> relations_;
  uint32_t searched_ = 0;
  uint32_t sweeps_ = 0;
};

}  // namespace heddle::analysis
