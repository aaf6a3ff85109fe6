// Gives innermost loops the shape that hardware runs best.
//
// An address or a product that is linear in the loop's counters becomes a variable of its own,
// which takes one addition a trip; after a load or a store, that is a post-increment. Then the exit
// test becomes a countdown, which usually leaves the old counter dead.
#include <algorithm>
#include <map>

#include "transform/control_flow.h"
#include "transform/counted_loops.h"
#include "transform/operations.h"
#include "transform/passes.h"

namespace heddle::transform {
namespace {

using namespace ir;
using enum Opcode;
using analysis::Induction;
using analysis::Loop;

constexpr unsigned kMostDepth = 12;
constexpr unsigned kMostProducts = 4;

/// A value that gains the same amount in each trip.
struct Linear {
  /// Set for an argument of the header.
  std::optional<Induction> induction;
  unsigned depth = 0;
  bool multiplies = false;
  /// In the preheader, once asked for: the value in the first trip, and its gain.
  Value start;
  Value step;
};

class LoopReduction {
 public:
  LoopReduction(Function& function, const LoopNest& nest, const Loop& loop,
                const Preferences& preferences)
      : function_(function),
        nest_(nest),
        loop_(loop),
        preferences_(preferences),
        native_(native_type(preferences)),
        before_(function, function.terminator(loop.preheader)),
        bottom_(function, function.terminator(bottom_of(function, nest.dominance, loop))) {}

  bool step_linear_values() {
    unsigned pointers = 0;
    unsigned products = 0;
    for (const Value argument : function_[loop_.header].arguments) {
      const auto induction = analysis::find_induction(function_, nest_.loops, loop_, argument);
      if (induction) linear_[argument].induction = induction;
      pointers += function_.type(argument) == kBuffer;
    }
    Values candidates;
    for (const Block block : loop_.blocks) {
      for (const Op op : function_.ops(block)) {
        if (classify(function_[op])) candidates.push_back(function_[op].result());
      }
    }
    std::vector<std::pair<Value, Value>> replacements;
    for (const Value value : candidates) {
      if (!deserves_variable(value)) continue;
      const bool has_room = function_.type(value) == kBuffer
                                ? pointers++ < preferences_.pointer_registers
                                : products++ < kMostProducts;
      if (has_room) replacements.emplace_back(value, add_variable(value));
    }
    for (const auto& [value, variable] : replacements) function_.replace_uses(value, variable);
    for (const auto& [value, variable] : replacements)
      erase_if_unused(function_, function_[value].op);
    return !replacements.empty();
  }

  bool count_down(const analysis::Ranges& ranges) {
    const auto existing = analysis::find_countdown(function_, nest_.loops, loop_);
    if (existing && existing->only_counts && function_.type(existing->counter.current) == native_)
      return false;
    const auto count = analysis::find_trip_count(function_, nest_.loops, loop_, ranges);
    if (!count || !trips_fit(function_, *count, native_)) return false;
    // A countdown pays only if the old counter then goes.
    if (preferences_.has_scaled_indexes &&
        (existing || function_[count->induction.current].uses.size() > 1)) {
      return false;
    }

    const Value counter = before_.named(function_.add_argument(loop_.header, native_), "trips");
    const auto [next, repeats] = emit_countdown(bottom_, counter);
    pass_around(emit_trips(before_, *count, native_), next);
    OpData& branch = function_[count->test.branch];
    function_.set_operand(count->test.branch, 0, repeats);
    if (!count->test.repeats_if_true) std::swap(branch.successors[0], branch.successors[1]);
    return true;
  }

 private:
  bool is_fixed(Value value) const { return nest_.loops.is_invariant(loop_, value); }

  /// Whether a value stays linear when its sign is extended.
  bool never_wraps(Value value) const {
    const auto entry = linear_.find(analysis::split_constant(function_, value).base);
    if (entry == linear_.end() || !entry->second.induction) return false;
    const Induction& induction = *entry->second.induction;
    return (value == induction.current || value == induction.next) && !induction.amount &&
           function_.defined_by(induction.next, kAddI) &&
           function_[function_[induction.next].op].has_flag(kNoSignedWrap);
  }

  bool keeps_linearity(const OpData& op) const {
    switch (op.opcode) {
      case kAddI:
      case kSubI:
      case kTruncI: return true;
      case kMulI: return is_fixed(op.operands[0]) || is_fixed(op.operands[1]);
      case kShlI: return function_.constant_bits(op.operands[1]).has_value();
      case kExtSI: return never_wraps(op.operands[0]);
      case kAdvance:
        return is_fixed(op.operands[1]) || never_wraps(op.operands[1]) ||
               function_.type(op.operands[1]).bits() >= native_.bits();
      default: return false;
    }
  }

  bool classify(const OpData& op) {
    if (!keeps_linearity(op)) return false;
    Linear result{.multiplies = op.opcode == kMulI};
    for (const Value operand : op.operands) {
      if (is_fixed(operand)) continue;
      const auto entry = linear_.find(operand);
      if (entry == linear_.end()) return false;
      result.depth = std::max(result.depth, entry->second.depth + 1);
      result.multiplies |= entry->second.multiplies;
    }
    if (result.depth == 0 || result.depth > kMostDepth) return false;
    linear_[op.result()] = result;
    return true;
  }

  /// The outermost linear expression does, short of a constant that an address or a neighbour can
  /// add for nothing.
  bool deserves_variable(Value value) const {
    if (analysis::split_constant(function_, value).base != value) return false;
    if (preferences_.has_scaled_indexes && is_indexed_by_counter(value)) return false;
    if (function_.type(value) != kBuffer && !linear_.at(value).multiplies) return false;
    for (const Value argument : function_[loop_.header].arguments) {
      const auto entry = linear_.find(argument);
      if (entry != linear_.end() && entry->second.induction->next == value) return false;
    }
    return has_other_use(value);
  }

  bool is_indexed_by_counter(Value value) const {
    const OpData* advance = function_.defined_by(value, kAdvance);
    if (!advance || !is_fixed(advance->operands[0])) return false;
    const auto stride = static_cast<uint64_t>(advance->immediates[0]);
    const Value count = advance->operands[1];
    return stride <= 8 && std::has_single_bit(stride) && function_.type(count) == native_ &&
           !function_[count].op;
  }

  /// Whether something in the loop that is not linear uses the value, perhaps plus a constant.
  bool has_other_use(Value value) const {
    for (const Use use : function_[value].uses) {
      const OpData& user = function_[use.user];
      if (!nest_.loops.contains(loop_, user.block)) continue;
      if (user.results.size() != 1 || !linear_.contains(user.result())) return true;
      const bool adds_constant =
          analysis::split_constant(function_, user.result()).base != user.result();
      if (adds_constant && has_other_use(user.result())) return true;
    }
    return false;
  }

  Value start_of(Value value) {
    if (is_fixed(value)) return within_reach(before_, value);
    Linear& linear = linear_.at(value);
    if (linear.induction) return linear.induction->initial;
    if (!linear.start) {
      const OpData& op = function_[function_[value].op];
      Values operands;
      for (const Value operand : op.operands) operands.push_back(start_of(operand));
      OpData& copy = function_[before_.create(op.opcode, operands, {function_.type(value)})];
      copy.immediates = op.immediates;
      linear.start = copy.result();
    }
    return linear.start;
  }

  /// A pointer's is in bytes, at the native width.
  Value step_of(Value value) {
    const Type type = function_.type(value) == kBuffer ? native_ : function_.type(value);
    if (is_fixed(value)) return before_.constant(type, 0);
    Linear& linear = linear_.at(value);
    if (linear.step) return linear.step;
    if (!linear.induction) return linear.step = step_of(function_[function_[value].op], type);
    linear.step = before_.constant(type, linear.induction->scale);
    if (const Value amount = linear.induction->amount) {
      linear.step = before_.binary(kMulI, before_.resize(within_reach(before_, amount), type, true),
                                   linear.step);
    }
    return linear.step;
  }

  Value step_of(const OpData& op, Type type) {
    if (op.form() == Form::kCast) return before_.resize(step_of(op.operands[0]), type, true);
    const bool is_swapped = op.opcode == kMulI && is_fixed(op.operands[0]);
    const Value left = step_of(op.operands[is_swapped ? 1 : 0]);
    const Value other = op.operands[is_swapped ? 0 : 1];
    if (op.opcode == kMulI || op.opcode == kShlI)
      return before_.binary(op.opcode, left, start_of(other));
    if (op.opcode != kAdvance) return before_.binary(op.opcode, left, step_of(other));
    const Value count = before_.resize(step_of(other), type, true);
    return before_.binary(kAddI, left,
                          before_.binary(kMulI, count, static_cast<uint64_t>(op.immediates[0])));
  }

  Value add_variable(Value value) {
    const Type type = function_.type(value);
    before_.place = bottom_.place = function_[function_[value].op].place;
    const Value start = start_of(value);
    const Value step = step_of(value);
    const Value variable = function_.add_argument(loop_.header, type);
    pass_around(start, type == kBuffer ? bottom_.advance(variable, step, 1)
                                       : bottom_.binary(kAddI, variable, step));
    return variable;
  }

  /// Feeds the header's newest argument.
  void pass_around(Value initial, Value next) {
    function_.add_operand(function_.terminator(loop_.preheader), initial);
    function_.add_operand(function_.terminator(loop_.latch), next);
  }

  Function& function_;
  const LoopNest& nest_;
  const Loop& loop_;
  const Preferences& preferences_;
  Type native_;
  Builder before_;
  Builder bottom_;
  std::map<Value, Linear> linear_;
};

}  // namespace

bool reduce_strength(Function& function, const Preferences& preferences) {
  bool changed = false;
  auto nest = prepare_flat_loops(function);
  if (!nest) return false;
  for (const Loop& loop : nest->loops.all()) {
    if (loop.is_innermost)
      changed |= LoopReduction(function, *nest, loop, preferences).step_linear_values();
  }
  // Counting trips looks for constant steps, and for counters that are no longer needed.
  if (changed) {
    canonicalize(function, preferences);
    nest = prepare_flat_loops(function);
    if (!nest) return true;
  }
  const auto ranges = analysis::ranges_of_bounds(function, nest->dominance, nest->loops);
  for (const Loop& loop : nest->loops.all()) {
    if (loop.is_innermost)
      changed |= LoopReduction(function, *nest, loop, preferences).count_down(ranges);
  }
  return changed;
}

}  // namespace heddle::transform
