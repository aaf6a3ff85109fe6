// Runs both sides of a short branch and selects the results, and joins two tests that share a
// target.
//
// Inside an innermost loop far more is worth converting, because a loop of one block can be
// vectorized and pipelined. There a store that should not happen may put back what memory holds.
// `predicate` takes any loads and stores along: one that should not happen goes to a scratch word.
#include <algorithm>

#include "analysis/aliasing.h"
#include "analysis/induction.h"
#include "transform/control_flow.h"
#include "transform/operations.h"
#include "transform/passes.h"

namespace heddle::transform {
namespace {

using namespace ir;

constexpr unsigned kMostRounds = 12;
constexpr unsigned kInnerLoopFactor = 4;
constexpr unsigned kDiversionCost = 2;
constexpr unsigned kMostLookBack = 32;

/// One side of a branch: a block that only this branch leads to, if any, and where that goes.
struct Arm {
  Block block;
  Block target;
  Values arguments;
  /// A store that ends the block.
  Op store;
};

/// Whether two values are computed alike from the same values.
bool are_alike(const Function& function, Value left, Value right, unsigned depth = 3) {
  if (left == right) return true;
  if (depth == 0 || !function[left].op || !function[right].op) return false;
  const OpData& one = function[function[left].op];
  const OpData& other = function[function[right].op];
  if (!one.is(kPure) || one.results.size() != 1 || one.flags != other.flags ||
      !same_computation(function, one, other))
    return false;
  for (size_t i = 0; i < one.operands.size(); ++i) {
    if (!are_alike(function, one.operands[i], other.operands[i], depth - 1)) return false;
  }
  return true;
}

class IfConversion {
 public:
  /// With `scratch`, it works only on loops that can be flattened whole.
  IfConversion(Function& function, const Preferences& preferences, Value* scratch)
      : function_(function), preferences_(preferences), nest_(function), scratch_(scratch) {
    if (!scratch) return;
    for (const analysis::Loop& loop : nest_.loops.all())
      is_flattenable_[loop.header] = can_flatten(loop);
  }

  bool run() {
    bool changed = false;
    const std::vector<Block>& order = nest_.dominance.order();
    for (size_t i = order.size(); i-- > 0;) {
      const Op branch = function_.terminator(order[i]);
      if (!branch || function_[branch].opcode != Opcode::kCondBranch) continue;
      const analysis::Loop* loop = nest_.loops.loop_of(order[i]);
      if (scratch_ && !(loop && is_flattenable_[loop->header])) continue;
      changed |= convert_diamond(branch) || join_tests(branch, 0) || join_tests(branch, 1);
    }
    return changed;
  }

 private:
  bool can_divert(const OpData& op) const {
    const Type type = accessed_type(function_, op);
    return type && !type.is_vector() && !op.has_flag(kVolatile);
  }

  bool can_flatten(const analysis::Loop& loop) const {
    if (!loop.is_innermost || !analysis::find_bottom_test(function_, loop)) return false;
    unsigned cost = 0;
    for (const Block block : loop.blocks) {
      if (nest_.dominance.dominates(block, loop.latch)) continue;
      const auto more = speculation_cost(block, {}, true);
      if (!more) return false;
      cost += *more;
    }
    return cost <= preferences_.branch_cost * kInnerLoopFactor;
  }

  Value scratch() {
    if (!*scratch_) {
      Builder builder(function_);
      *scratch_ = builder.named(add_local(builder, kI64.bytes()), analysis::kScratch);
      function_.set_attribute(function_[*scratch_].op, analysis::kScratch, 1);
      builder.store(builder.constant(kI64, 0), *scratch_);
    }
    return *scratch_;
  }

  /// Makes the accesses of a block harmless unless `condition` is `is_taken`.
  void divert(const Arm& arm, Value condition, bool is_taken) {
    if (!arm.block) return;
    for (const Op op : function_.ops(arm.block)) {
      if (op == arm.store || !can_divert(function_[op]) || is_speculatable(function_, op)) continue;
      const size_t index = function_[op].operands.size() - 1;
      const Value pointer = function_[op].operands[index];
      const Value elsewhere = scratch();
      Builder builder(function_, op);
      function_.set_operand(op, index,
                            is_taken ? builder.select(condition, pointer, elsewhere)
                                     : builder.select(condition, elsewhere, pointer));
    }
  }

  /// A count that is out of date is too high, never too low.
  bool has_one_source(Block block) const { return nest_.dominance.predecessors(block).size() == 1; }

  Arm arm_at(Block block) const {
    const OpData& last = function_[function_.terminator(block)];
    if (!has_one_source(block) || last.opcode != Opcode::kBranch) return {.target = block};
    Arm arm{block, last.successors[0], last.operands};
    for (const Op op : function_.ops(block)) {
      if (function_[op].opcode == Opcode::kStore) arm.store = op;
      if (function_[op].opcode == Opcode::kLoad) arm.store = {};
    }
    return arm;
  }

  /// The cost of running a block always, but for `except`. Nothing if it cannot be.
  std::optional<unsigned> speculation_cost(Block block, Op except = {},
                                           bool may_divert = false) const {
    if (!block) return 0;
    unsigned cost = 0;
    for (const Op op : function_.ops(block)) {
      if (op == except || function_[op].is_terminator()) continue;
      cost += size_of(function_, op);
      if (is_speculatable(function_, op)) continue;
      if (!may_divert || !can_divert(function_[op])) return {};
      cost += kDiversionCost;
      if (function_[op].opcode == Opcode::kStore &&
          function_.type(function_[op].operands[0]).bits() < kI32.bits()) {
        cost += preferences_.narrow_store_cost - 1;
      }
    }
    return cost;
  }

  static unsigned selection_cost(const Arm& one, const Arm& other) {
    unsigned cost = 0;
    for (size_t i = 0; i < one.arguments.size(); ++i)
      cost += one.arguments[i] != other.arguments[i];
    return cost;
  }

  bool can_share_store(const Arm& one, const Arm& other) const {
    if (!one.store || !other.store) return false;
    const OpData& left = function_[one.store];
    const OpData& right = function_[other.store];
    return left.flags == right.flags &&
           function_.type(left.operands[0]) == function_.type(right.operands[0]) &&
           are_alike(function_, left.operands[1], right.operands[1]);
  }

  /// What the place of `store` holds at `branch`, if it does no harm to store that again.
  Value find_content(Op store, Op branch) const {
    const OpData& wanted = function_[store];
    if (wanted.flags != 0) return {};
    Op op = function_[branch].previous;
    for (unsigned step = 0; op && step < kMostLookBack; ++step, op = function_[op].previous) {
      const OpData& earlier = function_[op];
      if (earlier.flags == 0 &&
          accessed_type(function_, earlier) == accessed_type(function_, wanted) &&
          are_alike(function_, earlier.operands.back(), wanted.operands[1])) {
        if (earlier.opcode == Opcode::kStore) return earlier.operands[0];
        if (preferences_.may_store_back) return earlier.result();
      }
      if (has_effects(earlier)) break;
    }
    return {};
  }

  void lift(Block block, Op branch, Op except = {}) {
    if (!block) return;
    for (const Op op : function_.ops(block)) {
      if (op != except && !function_[op].is_terminator()) function_.move_before(op, branch);
    }
  }

  static Values select_each(Builder& builder, Value condition, const Arm& if_true,
                            const Arm& if_false) {
    Values chosen = if_true.arguments;
    for (size_t i = 0; i < chosen.size(); ++i) {
      if (chosen[i] != if_false.arguments[i])
        chosen[i] = builder.select(condition, chosen[i], if_false.arguments[i]);
    }
    return chosen;
  }

  bool convert_diamond(Op branch) {
    const OpData& data = function_[branch];
    Arm if_true = arm_at(data.successors[0]);
    Arm if_false = arm_at(data.successors[1]);
    if (if_true.target != if_false.target) return false;
    const analysis::Loop* loop = nest_.loops.loop_of(data.block);
    const bool is_innermost = loop && loop->is_innermost;
    const Op store = if_true.store ? if_true.store : if_false.store;
    const bool is_lone = bool(if_true.store) != bool(if_false.store);
    const Value content = is_lone && is_innermost ? find_content(store, branch) : Value{};
    if (!content && !can_share_store(if_true, if_false)) if_true.store = if_false.store = {};
    const auto true_cost = speculation_cost(if_true.block, if_true.store, scratch_);
    const auto false_cost = speculation_cost(if_false.block, if_false.store, scratch_);
    if (!true_cost || !false_cost) return false;
    const unsigned budget = preferences_.branch_cost * (is_innermost ? kInnerLoopFactor : 2);
    if (!scratch_ && *true_cost + *false_cost + selection_cost(if_true, if_false) > budget)
      return false;

    const Value condition = data.operands[0];
    divert(if_true, condition, true);
    divert(if_false, condition, false);

    lift(if_true.block, branch, if_true.store);
    lift(if_false.block, branch, if_false.store);
    Builder builder(function_, branch);
    if (if_true.store || if_false.store) {
      const auto stored_by = [&](const Arm& arm) {
        return arm.store ? function_[arm.store].operands[0] : content;
      };
      function_.set_operand(store, 0,
                            builder.select(condition, stored_by(if_true), stored_by(if_false)));
      function_.move_before(store, branch);
    }
    set_branch(function_, data.block, if_true.target,
               select_each(builder, condition, if_true, if_false));
    return true;
  }

  /// `branch` goes on `side` to a second test, one of whose ways meets the other way of the first.
  bool join_tests(Op branch, size_t side) {
    OpData& first = function_[branch];
    const Block middle = first.successors[side];
    const OpData& second = function_[function_.terminator(middle)];
    if (second.opcode != Opcode::kCondBranch || !has_one_source(middle)) return false;
    const analysis::Loop* loop = nest_.loops.loop_of(first.block);
    if (nest_.loops.loop_of(middle) != loop) return false;
    const auto cost = speculation_cost(middle);
    if (!cost) return false;

    const auto way_from = [&](Block block) {
      return only_branches(function_, block) ? arm_at(block) : Arm{.target = block};
    };
    const Arm early = way_from(first.successors[1 - side]);
    for (const size_t shared : {0, 1}) {
      const Arm late = way_from(second.successors[shared]);
      if (late.target != early.target) continue;
      if (*cost + selection_cost(early, late) >= preferences_.branch_cost) continue;

      lift(middle, branch);
      Builder builder(function_, branch);
      const auto holds = [&](Value condition, bool if_true) {
        return if_true ? condition : builder.binary(Opcode::kXorI, condition, uint64_t{1});
      };
      const Value passes_first = holds(first.operands[0], side == 0);
      const Value passes_second = holds(second.operands[0], shared == 1);
      if (late.block) {
        function_.set_operands(function_.terminator(late.block),
                               select_each(builder, passes_first, late, early));
      }
      function_.set_operand(branch, 0, builder.binary(Opcode::kAndI, passes_first, passes_second));
      first.successors = {second.successors[1 - shared], second.successors[shared]};
      return true;
    }
    return false;
  }

  Function& function_;
  const Preferences& preferences_;
  LoopNest nest_;
  Value* scratch_;
  SideTable<Block, bool> is_flattenable_;
};

bool convert_in_rounds(Function& function, const Preferences& preferences, Value* scratch) {
  const auto ends_in_test = [&](Block block) { return function.successors(block).size() == 2; };
  if (std::ranges::none_of(function.blocks, ends_in_test)) return false;
  remove_unreachable_blocks(function);
  unsigned rounds = 0;
  for (; rounds < kMostRounds && IfConversion(function, preferences, scratch).run(); ++rounds) {
    simplify_control_flow(function, preferences);
  }
  return rounds > 0;
}

}  // namespace

bool convert_branches(Function& function, const Preferences& preferences) {
  return convert_in_rounds(function, preferences, nullptr);
}

bool predicate_loops(Function& function, const Preferences& preferences) {
  Value scratch;
  return convert_in_rounds(function, preferences, &scratch);
}

}  // namespace heddle::transform
