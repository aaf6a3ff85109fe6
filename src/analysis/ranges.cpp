#include "analysis/ranges.h"

#include <algorithm>

#include "ir/evaluate.h"

namespace heddle::analysis {

using namespace ir;

namespace {

/// These bound the time; past them the facts are only less sharp.
constexpr unsigned kMostSweeps = 16;
constexpr unsigned kMostRelations = 12;
constexpr unsigned kMostConditionDepth = 3;

/// Whether every pair of numbers in the relation `known` is in the relation `asked`.
bool implies(Predicate known, Predicate asked) {
  // Between them these stand in each combination of signed and unsigned order.
  constexpr uint8_t kPairs[][2] = {{0, 0}, {0, 1}, {1, 0}, {0, 255}, {255, 0}};
  return std::all_of(std::begin(kPairs), std::end(kPairs), [&](const auto& pair) {
    return !compare_integers(known, 8, pair[0], pair[1]) ||
           compare_integers(asked, 8, pair[0], pair[1]);
  });
}

}  // namespace

Ranges::Ranges(const Function& function, const Dominance& dominance)
    : function_(function), dominance_(dominance) {
  for (const Block block : dominance.order()) {
    const auto sources = dominance.predecessors(block);
    if (sources.size() != 1) continue;
    const OpData& branch = function[function.terminator(sources[0])];
    if (branch.opcode == Opcode::kCondBranch) {
      record(block, branch.operands[0], branch.successors[0] == block, kMostConditionDepth);
    }
  }
  bool changed = true;
  while (changed) changed = sweep(sweeps_ < kMostSweeps ? Phase::kWiden : Phase::kGiveUp);
  if (sweeps_ > 1) sweep(Phase::kNarrow);
}

void Ranges::record(Block block, Value condition, bool holds, unsigned depth) {
  relations_[condition].push_back({block, holds ? Predicate::kNe : Predicate::kEq, {}});
  if (const OpData* compare = function_.defined_by(condition, Opcode::kCmpI)) {
    const Predicate predicate = holds ? compare->predicate : negated(compare->predicate);
    const Value left = compare->operands[0];
    const Value right = compare->operands[1];
    if (!function_.constant_bits(left)) relations_[left].push_back({block, predicate, right});
    if (!function_.constant_bits(right)) {
      relations_[right].push_back({block, swapped(predicate), left});
    }
  }
  const OpData* pair = function_.defined_by(condition, holds ? Opcode::kAndI : Opcode::kOrI);
  if (pair && depth > 0) {
    for (const Value operand : pair->operands) record(block, operand, holds, depth - 1);
  }
}

/// Those that hold in `block`, among the nearest few.
SmallVector<Ranges::Relation, 4> Ranges::relations(Value value, Block block) const {
  const auto& all = relations_[value];
  SmallVector<Relation, 4> found;
  if (all.empty() || !dominance_.is_reachable(block)) return found;
  const Relation* end = std::partition_point(all.begin(), all.end(), [&](const Relation& relation) {
    return dominance_.position(relation.block) <= dominance_.position(block);
  });
  const Relation* begin = end - std::min<size_t>(end - all.begin(), kMostRelations);
  for (const Relation& relation : std::span(begin, end)) {
    if (dominance_.dominates(relation.block, block)) found.push_back(relation);
  }
  return found;
}

Facts Ranges::of(Value value) const {
  return facts_[value].bits != 0 ? facts_[value] : local_facts(function_, value, 2);
}

Facts Ranges::refine(Facts facts, Value value, Block block, unsigned depth) const {
  for (const Relation& relation : relations(value, block)) {
    Facts other = relation.other ? of(relation.other) : Facts::exactly(1, 0);
    if (relation.other && depth > 0) other = refine(other, relation.other, block, depth - 1);
    facts = assuming(facts, relation.predicate, other);
  }
  return facts;
}

std::optional<bool> Ranges::decide(Predicate predicate, Value left, Value right,
                                   Block block) const {
  for (const Relation& relation : relations(left, block)) {
    const bool is_same =
        relation.other == right ||
        (relation.other && function_.constant_bits(right) &&
         function_.constant_bits(right) == function_.constant_bits(relation.other));
    if (!is_same) continue;
    if (implies(relation.predicate, predicate)) return true;
    if (implies(relation.predicate, negated(predicate))) return false;
  }
  return analysis::decide(predicate, at(left, block), at(right, block));
}

/// Returns whether the argument of some loop changed.
bool Ranges::sweep(Phase phase) {
  ++sweeps_;
  bool changed = false;
  for (const Block block : dominance_.order()) {
    bool is_header = false;
    for (const Block source : dominance_.predecessors(block)) {
      is_header |= dominance_.position(source) >= dominance_.position(block);
    }
    for (const Value argument : function_[block].arguments) {
      if (block == function_.entry() || !has_facts(function_.type(argument))) continue;
      changed |= update_argument(argument, is_header, phase);
    }
    for (const Op op : function_.ops(block)) update_results(op);
    is_visited_[block] = true;
  }
  return changed;
}

bool Ranges::update_argument(Value argument, bool is_header, Phase phase) {
  const ValueData& data = function_[argument];
  Facts after;
  for (const Block source : dominance_.predecessors(data.block)) {
    if (!is_visited_[source]) continue;
    const Facts incoming = at(function_[function_.terminator(source)].operands[data.index], source);
    after = after.bits != 0 ? either(after, incoming) : incoming;
  }
  const Facts before = facts_[argument];
  if (is_header && before.bits != 0) {
    if (phase == Phase::kNarrow) {
      after = both(before, after);
    } else if (phase == Phase::kGiveUp) {
      after = Facts::unknown(before.bits);
    } else {
      after = either(before, after);
      if (after != before) after = widen(argument, before, after);
    }
  }
  set(argument, after);
  return is_header && after != before;
}

/// Moves each bound that grew to where a test on a back edge would stop it, or else to the end.
Facts Ranges::widen(Value argument, const Facts& before, Facts after) const {
  const ValueData& data = function_[argument];
  const Facts all = Facts::unknown(before.bits);
  Facts ceiling = all;
  Facts floor = all;
  for (const Block source : dominance_.predecessors(data.block)) {
    if (dominance_.position(source) < dominance_.position(data.block)) continue;
    const Value incoming = function_[function_.terminator(source)].operands[data.index];
    for (const Relation& relation : relations(incoming, source)) {
      if (!relation.other) continue;
      const Facts other = at(relation.other, source);
      const bool is_ordered = relation.predicate != Predicate::kNe;
      ceiling = assuming(ceiling, is_ordered ? relation.predicate : Predicate::kSlt, other);
      floor = assuming(floor, is_ordered ? relation.predicate : Predicate::kSgt, other);
    }
  }
  const auto raise = [&](auto bound) {
    if (after.*bound == before.*bound) return;
    after.*bound = ceiling.*bound >= after.*bound ? ceiling.*bound : all.*bound;
  };
  const auto lower = [&](auto bound) {
    if (after.*bound == before.*bound) return;
    after.*bound = floor.*bound <= after.*bound ? floor.*bound : all.*bound;
  };
  raise(&Facts::unsigned_max);
  raise(&Facts::signed_max);
  lower(&Facts::unsigned_min);
  lower(&Facts::signed_min);
  // A counter would lose its high bits one sweep at a time.
  const uint64_t kept = low_mask(after.trailing_known());
  after.zeros &= kept;
  after.ones &= kept;
  return after.sharpened();
}

void Ranges::set(Value value, const Facts& facts) {
  if (std::exchange(facts_[value], facts) != facts) changed_in_[value] = sweeps_;
}

/// Relations and selections draw on more than the operands, so they are always looked at again.
bool Ranges::is_up_to_date(const OpData& op) const {
  if (sweeps_ == 1 || op.opcode == Opcode::kSelect) return false;
  return std::all_of(op.operands.begin(), op.operands.end(), [&](Value operand) {
    return changed_in_[operand] != sweeps_ && relations_[operand].empty();
  });
}

void Ranges::update_results(Op op) {
  const OpData& data = function_[op];
  if (data.opcode == Opcode::kAssumeNoAlias) {
    for (size_t i = 0; i < data.results.size(); ++i) {
      set(data.results[i], of(data.operands[i]));
    }
    return;
  }
  if (!passes_facts_on(data) || !has_facts(function_.type(data.result()))) return;
  if (is_up_to_date(data)) return;
  SmallVector<Facts, 3> operands;
  for (const Value operand : data.operands) operands.push_back(at(operand, data.block));

  // A selection that clamps: each side is chosen only where the comparison says so.
  const OpData* compare = data.opcode == Opcode::kSelect
                              ? function_.defined_by(data.operands[0], Opcode::kCmpI)
                              : nullptr;
  for (size_t side = 1; compare && side <= 2; ++side) {
    const Predicate predicate = side == 1 ? compare->predicate : negated(compare->predicate);
    for (size_t i = 0; i < 2; ++i) {
      if (compare->operands[i] != data.operands[side]) continue;
      operands[side] = assuming(operands[side], i == 0 ? predicate : swapped(predicate),
                                at(compare->operands[1 - i], data.block));
    }
  }
  set(data.result(), result_facts(function_, op, operands));
}

}  // namespace heddle::analysis
