#include "analysis/ranges.h"

#include <algorithm>

#include "ir/evaluate.h"

namespace heddle::analysis {

using namespace ir;

namespace {

/// These bound the time; past them the facts are only less sharp.
constexpr unsigned kMostSweeps = 16;
constexpr size_t kMostRelations = 12;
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
    : Ranges(function, dominance, {}) {
  for (Number number = 1; number < nodes_.size(); ++number) {
    Node& next = nodes_[number];
    if (next.is_solved) continue;
    // Only a loop's arguments draw on anything that comes later.
    if (const Block block = function[next.value].block; block && is_header(block)) {
      solve(number);
    } else {
      update(next, Phase::kStart);
      next.is_solved = true;
    }
  }
}

Ranges::Ranges(const Function& function, const Dominance& dominance, std::span<const Value> wanted)
    : function_(function), dominance_(dominance) {
  number_values();
  find_relations();
  std::vector<bool> is_listed(wanted.empty() ? 0 : nodes_.size());
  Numbers list;
  for (const Value value : wanted) {
    if (is_listed[numbers_[value]]) continue;
    is_listed[numbers_[value]] = true;
    list.push_back(numbers_[value]);
    // The value may be asked about anywhere.
    const Node& asked = node(value);
    for (uint32_t i = 0; i < asked.relation_count; ++i) {
      const Relation& relation = relations_[asked.first_relation + i];
      if (relation.other) list_unsolved(relation.other, relation.block, 1, list);
    }
  }
  for (const Number number : list) solve(number);
}

void Ranges::number_values() {
  Number count = 0;
  numbers_.reserve(function_.value_count());
  SmallVector<Value, 256> values;
  const auto add = [&](const Values& defined) {
    for (const Value value : defined) {
      if (!has_facts(function_.type(value))) continue;
      values.push_back(value);
      numbers_[value] = ++count;
    }
  };
  for (const Block block : dominance_.order()) {
    add(function_[block].arguments);
    for (const Op op : function_.ops(block)) {
      if (function_[op].opcode != Opcode::kConstant) add(function_[op].results);
    }
  }
  nodes_.reserve(count + 1);
  nodes_.push_back({.is_solved = true});
  for (const Value value : values) nodes_.push_back({value});
}

/// Calls `note(value, predicate, other)` for each relation that follows from the condition.
template <typename Note>
void Ranges::read_condition(Value condition, bool holds, unsigned depth, Note note) const {
  note(condition, holds ? Predicate::kNe : Predicate::kEq, Value{});
  if (const OpData* compare = function_.defined_by(condition, Opcode::kCmpI)) {
    const Predicate predicate = holds ? compare->predicate : negated(compare->predicate);
    note(compare->operands[0], predicate, compare->operands[1]);
    note(compare->operands[1], swapped(predicate), compare->operands[0]);
  }
  const OpData* pair = function_.defined_by(condition, holds ? Opcode::kAndI : Opcode::kOrI);
  if (!pair || depth == 0) return;
  for (const Value operand : pair->operands) read_condition(operand, holds, depth - 1, note);
}

void Ranges::find_relations() {
  struct Found {
    Number subject;
    Relation relation;
  };
  SmallVector<Found, 128> found;
  for (const Block block : dominance_.order()) {
    const auto sources = dominance_.predecessors(block);
    if (sources.size() != 1) continue;
    const OpData& branch = function_[function_.terminator(sources[0])];
    if (branch.opcode != Opcode::kCondBranch) continue;
    read_condition(branch.operands[0], branch.successors[0] == block, kMostConditionDepth,
                   [&](Value value, Predicate predicate, Value other) {
                     if (numbers_[value] == 0) return;
                     found.push_back({numbers_[value], {block, predicate, other}});
                     ++nodes_[numbers_[value]].relation_count;
                   });
  }
  // Each list is filled from its end.
  relations_.resize(found.size());
  uint32_t end = 0;
  for (size_t i = found.size(); i-- > 0;) {
    Node& subject = nodes_[found[i].subject];
    if (subject.first_relation == 0) subject.first_relation = end += subject.relation_count;
    relations_[--subject.first_relation] = found[i].relation;
  }
}

/// Those that hold in `block`, among the nearest few.
template <typename Visit>
void Ranges::for_each_relation(Value value, Block block, Visit visit) const {
  const Node& subject = node(value);
  if (subject.relation_count == 0 || !dominance_.is_reachable(block)) return;
  auto near = std::span(relations_).subspan(subject.first_relation, subject.relation_count);
  if (near.size() > kMostRelations) {
    const auto comes_first = [&](const Relation& relation) {
      return dominance_.position(relation.block) <= dominance_.position(block);
    };
    near = {near.begin(), std::ranges::partition_point(near, comes_first)};
    near = near.last(std::min(near.size(), kMostRelations));
  }
  for (const Relation& relation : near) {
    if (dominance_.dominates(relation.block, block)) visit(relation);
  }
}

Facts Ranges::of(Value value) const {
  const Facts& facts = node(value).facts;
  return facts.bits != 0 ? facts : local_facts(function_, value, 2);
}

Facts Ranges::refined(Value value, Block block, unsigned depth) const {
  Facts facts = of(value);
  for_each_relation(value, block, [&](const Relation& relation) {
    const Facts other = !relation.other ? Facts::exactly(1, 0)
                        : depth > 0     ? refined(relation.other, block, depth - 1)
                                        : of(relation.other);
    facts = assuming(facts, relation.predicate, other);
  });
  return facts;
}

std::optional<bool> Ranges::decide(Predicate predicate, Value left, Value right,
                                   Block block) const {
  std::optional<bool> answer;
  for_each_relation(left, block, [&](const Relation& relation) {
    const bool is_same =
        relation.other == right ||
        (relation.other && function_.constant_bits(right) &&
         function_.constant_bits(right) == function_.constant_bits(relation.other));
    if (answer || !is_same) return;
    if (implies(relation.predicate, predicate)) answer = true;
    if (implies(relation.predicate, negated(predicate))) answer = false;
  });
  return answer ? answer : analysis::decide(predicate, at(left, block), at(right, block));
}

/// `value`, and what it is compared with on the way to `block`.
void Ranges::list_unsolved(Value value, Block block, unsigned depth, Numbers& list) const {
  if (!node(value).is_solved) list.push_back(numbers_[value]);
  if (depth == 0) return;
  for_each_relation(value, block, [&](const Relation& relation) {
    if (relation.other) list_unsolved(relation.other, block, depth - 1, list);
  });
}

/// What the facts of `value` draw on. To miss one would only make them less sharp.
void Ranges::list_sources(Value value, Numbers& list) const {
  const ValueData& data = function_[value];
  if (!data.op) {
    for (const Block source : dominance_.predecessors(data.block)) {
      list_unsolved(function_[function_.terminator(source)].operands[data.index], source, 2, list);
    }
    return;
  }
  const OpData& op = function_[data.op];
  if (op.opcode == Opcode::kAssumeNoAlias) {
    list_unsolved(op.operands[data.index], op.block, 0, list);
  } else if (passes_facts_on(op)) {
    for (const Value operand : op.operands) list_unsolved(operand, op.block, 2, list);
  }
}

/// Solves `root` after all that it draws on, with Tarjan's search for strongly connected
/// components.
void Ranges::solve(Number root) {
  if (nodes_[root].is_solved) return;
  struct Visit {
    Number number;
    /// How many entries of `sources`, and of `open`, belong to earlier visits.
    size_t earlier_sources;
    size_t earlier_open;
  };
  SmallVector<Visit, 32> path;
  Numbers sources;
  Numbers open;
  const auto enter = [&](Number number) {
    nodes_[number].reached = nodes_[number].earliest = ++searched_;
    path.push_back({number, sources.size(), open.size()});
    open.push_back(number);
    list_sources(nodes_[number].value, sources);
  };
  for (enter(root); !path.empty();) {
    const Visit visit = path.back();
    Node& current = nodes_[visit.number];
    if (sources.size() > visit.earlier_sources) {
      const Node& source = nodes_[sources.back()];
      if (!source.is_solved && source.reached == 0) {
        enter(sources.back());
        continue;
      }
      if (!source.is_solved) current.earliest = std::min(current.earliest, source.earliest);
      sources.pop_back();
      continue;
    }
    path.pop_back();
    if (current.earliest != current.reached) continue;
    solve_cycle({open.begin() + visit.earlier_open, open.end()});
    open.resize(visit.earlier_open);
  }
}

void Ranges::solve_cycle(std::span<Number> members) {
  const auto sweep = [&](Phase phase) {
    ++sweeps_;
    bool changed = false;
    for (const Number number : members) changed |= update(nodes_[number], phase);
    return changed;
  };
  if (members.size() > 1) std::ranges::sort(members);
  sweep(Phase::kStart);
  if (members.size() > 1) {
    unsigned count = 1;
    while (sweep(++count < kMostSweeps ? Phase::kWiden : Phase::kGiveUp)) continue;
    sweep(Phase::kNarrow);
  }
  for (const Number number : members) nodes_[number].is_solved = true;
}

bool Ranges::is_header(Block block) const {
  const auto sources = dominance_.predecessors(block);
  return !sources.empty() && dominance_.position(sources.back()) >= dominance_.position(block);
}

/// Returns whether it is an argument of a loop, and has changed.
bool Ranges::update(Node& changing, Phase phase) {
  const ValueData& data = function_[changing.value];
  if (data.op && phase != Phase::kStart && is_up_to_date(function_[data.op])) return false;
  const Facts facts = data.op ? operation_facts(changing.value) : argument_facts(changing, phase);
  if (phase != Phase::kStart && facts == changing.facts) return false;
  changing.facts = facts;
  changing.changed_in = sweeps_;
  return !data.op && is_header(data.block);
}

Facts Ranges::argument_facts(const Node& argument, Phase phase) const {
  const ValueData& data = function_[argument.value];
  if (data.block == function_.entry()) return Facts::unknown(data.type.bits());
  Facts after;
  for (const Block source : dominance_.predecessors(data.block)) {
    const Value passed = function_[function_.terminator(source)].operands[data.index];
    // What comes round the loop has not been looked at yet.
    if (!node(passed).is_solved && node(passed).facts.bits == 0) continue;
    const Facts incoming = at(passed, source);
    after = after.bits != 0 ? either(after, incoming) : incoming;
  }
  if (phase == Phase::kStart || !is_header(data.block)) return after;
  const Facts& before = argument.facts;
  if (phase == Phase::kNarrow) return both(before, after);
  if (phase == Phase::kGiveUp) return Facts::unknown(before.bits);
  after = either(before, after);
  return after == before ? after : widen(argument.value, before, after);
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
    for_each_relation(incoming, source, [&](const Relation& relation) {
      if (!relation.other) return;
      const Facts other = at(relation.other, source);
      const bool is_ordered = relation.predicate != Predicate::kNe;
      ceiling = assuming(ceiling, is_ordered ? relation.predicate : Predicate::kSlt, other);
      floor = assuming(floor, is_ordered ? relation.predicate : Predicate::kSgt, other);
    });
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

/// Relations and selections draw on more than the operands, so they are always looked at again.
bool Ranges::is_up_to_date(const OpData& op) const {
  return op.opcode != Opcode::kSelect &&
         std::all_of(op.operands.begin(), op.operands.end(), [&](Value operand) {
           return node(operand).changed_in != sweeps_ && node(operand).relation_count == 0;
         });
}

Facts Ranges::operation_facts(Value result) const {
  const Op op = function_[result].op;
  const OpData& data = function_[op];
  if (data.opcode == Opcode::kAssumeNoAlias) return of(data.operands[function_[result].index]);
  if (!passes_facts_on(data)) return Facts::unknown(function_.type(result).bits());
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
  return result_facts(function_, op, operands);
}

}  // namespace heddle::analysis
