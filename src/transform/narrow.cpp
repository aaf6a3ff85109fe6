// On a 32-bit target, does a 64-bit operation in 32 bits if its upper half is either not needed or
// follows from the lower. Each such operation gets truncations before it and an extension after,
// and `canonicalize` cancels those between neighbours.
#include "analysis/demanded_bits.h"
#include "analysis/ranges.h"
#include "transform/control_flow.h"
#include "transform/operations.h"
#include "transform/passes.h"
#include "transform/widen.h"

namespace heddle::transform {
namespace {

using namespace ir;
using enum Opcode;

constexpr unsigned kBits = kI32.bits();

/// How one operation or block argument is to be narrowed.
struct Change {
  Op op;
  /// The 64-bit result or argument, if there is one, and how it follows from its lower half.
  Value value;
  bool is_signed = true;
  uint8_t flags = 0;
  Predicate predicate = Predicate::kNone;
};

class Narrowing {
 public:
  Narrowing(Function& function, std::span<const Value> wide_values)
      : function_(function),
        dominance_(function),
        ranges_(function, dominance_, wide_values),
        demanded_(function, kBits, true) {}

  bool run() {
    std::vector<Change> changes;
    for (const Block block : dominance_.order()) {
      for (const Value argument : function_[block].arguments) {
        const auto change = block == function_.entry() ? std::nullopt : plan_value(argument);
        if (change) changes.push_back(*change);
      }
      for (const Op op : function_.ops(block)) {
        if (const auto change = plan(op)) changes.push_back(*change);
      }
    }
    for (const Change& change : changes) apply(change);
    return !changes.empty();
  }

 private:
  std::optional<Change> plan_value(Value value) const {
    if (function_.type(value) != kI64) return {};
    const analysis::Facts facts = ranges_.of(value);
    const bool fits_signed = facts.fits(kBits, true);
    const bool fits_unsigned = facts.fits(kBits, false);
    if (!fits_signed && !fits_unsigned && demanded_.of(value) > low_mask(kBits)) return {};
    return Change{function_[value].op, value, fits_signed || !fits_unsigned};
  }

  bool operands_fit(const OpData& op, bool is_signed, size_t count = 2) const {
    for (size_t i = 0; i < count; ++i) {
      if (!ranges_.at(op.operands[i], op.block).fits(kBits, is_signed)) return false;
    }
    return true;
  }

  std::optional<Change> plan(Op op) {
    OpData& data = function_[op];
    if (data.opcode == kAdvance && function_.type(data.operands[1]) == kI64) return Change{op};
    if (data.opcode == kCmpI && function_.type(data.operands[0]) == kI64) {
      if (operands_fit(data, true)) return Change{.op = op, .predicate = data.predicate};
      if (operands_fit(data, false))
        return Change{.op = op, .predicate = as_unsigned(data.predicate)};
    }
    auto change = data.results.size() == 1 ? plan_value(data.result()) : std::nullopt;
    if (change && is_possible(data)) {
      const bool is_sum = data.opcode == kAddI || data.opcode == kSubI || data.opcode == kMulI;
      if (is_sum && operands_fit(data, true) && ranges_.of(data.result()).fits(kBits, true)) {
        change->flags = kNoSignedWrap;
      }
      if (data.opcode == kLoad) change->flags = data.flags;
      return change;
    }
    // This one may be given an operand whose upper half has changed.
    if (data.opcode == kShlI && function_.type(data.result()) == kI64) data.flags = 0;
    return {};
  }

  /// Whether the operands' lower halves give the result's.
  bool is_possible(const OpData& op) const {
    const auto is_short_shift = [&] {
      return ranges_.at(op.operands[1], op.block).unsigned_max < kBits;
    };
    switch (op.opcode) {
      case kAddI:
      case kSubI:
      case kMulI:
      case kAndI:
      case kOrI:
      case kXorI:
      case kNegI:
      case kSelect: return true;
      case kLoad: return !op.has_flag(kVolatile);
      case kShlI: return is_short_shift();
      case kShrSI: return is_short_shift() && operands_fit(op, true, 1);
      case kShrUI: return is_short_shift() && operands_fit(op, false, 1);
      case kDivSI:
      case kRemSI:
      case kMinSI:
      case kMaxSI: return operands_fit(op, true);
      case kDivUI:
      case kRemUI:
      case kMinUI:
      case kMaxUI: return operands_fit(op, false);
      default: return false;
    }
  }

  void truncate_operand(Op op, size_t index) {
    const Value operand = function_[op].operands[index];
    if (function_.type(operand) != kI64) return;
    function_.set_operand(op, index, Builder(function_, op).cast(kTruncI, operand, kI32));
  }

  void apply(const Change& change) {
    if (change.op) {
      OpData& op = function_[change.op];
      for (size_t i = 0; i < op.operands.size(); ++i) truncate_operand(change.op, i);
      op.flags = change.flags;
      op.predicate = change.predicate;
    }
    if (!change.value) return;

    ValueData& value = function_[change.value];
    const auto uses = value.uses;
    value.type = kI32;
    Builder builder(function_,
                    change.op ? function_[change.op].next : function_[value.block].first);
    const Value wide = builder.resize(change.value, kI64, change.is_signed);
    for (const Use use : uses) function_.set_operand(use.user, use.operand, wide);
    if (change.op) return;
    for (const Block source : dominance_.predecessors(value.block)) {
      truncate_operand(function_.terminator(source), value.index);
    }
  }

  Function& function_;
  Dominance dominance_;
  analysis::Ranges ranges_;
  analysis::DemandedBits demanded_;
};

/// An address fits in a register, and so does the distance between two.
bool narrow_addresses(Function& function) {
  std::vector<Op> addresses;
  function.walk([&](Op op) {
    const OpData& data = function[op];
    if (data.results.size() != 1 || function.type(data.result()) != kI64) return;
    if (data.opcode == kAddress) addresses.push_back(op);
    if (data.opcode != kSubI) return;
    const OpData* end = function.defined_by(data.operands[0], kAddress);
    const OpData* start = function.defined_by(data.operands[1], kAddress);
    if (!end || !start) return;
    Builder builder(function, op);
    const Value left = builder.cast(kAddress, end->operands[0], kI32);
    const Value right = builder.cast(kAddress, start->operands[0], kI32);
    function.replace(op, {builder.cast(kExtSI, builder.binary(kSubI, left, right), kI64)});
  });
  for (const Op op : addresses) {
    Builder builder(function, op);
    const Value address = builder.cast(kAddress, function[op].operands[0], kI32);
    function.replace(op, {builder.cast(kExtUI, address, kI64)});
  }
  return !addresses.empty();
}

}  // namespace

bool narrow_integers(Function& function, const Preferences& preferences) {
  remove_unreachable_blocks(function);
  if (preferences.native_bits != kBits) return widen_indexes(function);
  const bool had_addresses = narrow_addresses(function);
  SmallVector<Value, 64> wide_values;
  function.walk([&](Op op) {
    if (function[op].opcode == kAlloca) return;
    for (const Value operand : function[op].operands) {
      if (function.type(operand) == kI64) wide_values.push_back(operand);
    }
  });
  return (!wide_values.empty() && Narrowing(function, wide_values).run()) || had_addresses;
}

}  // namespace heddle::transform
