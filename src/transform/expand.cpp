// Spells out two things that a machine does slowly or not at all, so that the other passes can work
// on the pieces: division by a constant, and the multiplication inside `buffer.advance`.
//
// Division multiplies by a reciprocal (Granlund and Montgomery, "Division by Invariant Integers
// using Multiplication", 1994). The smaller the dividend is known to be, the shorter the
// reciprocal, and below about 2^16 the product fits in 32 bits.
#include "analysis/ranges.h"
#include "transform/control_flow.h"
#include "transform/operations.h"
#include "transform/passes.h"

namespace heddle::transform {
namespace {

using namespace ir;
using enum Opcode;
using Wide = unsigned __int128;

/// For every n up to some bound, `n * factor >> shift` is the quotient.
struct Reciprocal {
  uint64_t factor;
  uint64_t shift;
};

/// The divisor is below 2^32, and no power of two.
Reciprocal find_reciprocal(uint64_t divisor, uint64_t bound) {
  for (uint64_t shift = 1;; ++shift) {
    const Wide scale = Wide{1} << shift;
    const Wide factor = scale / divisor + 1;
    if ((factor * divisor - scale) * bound < scale) return {static_cast<uint64_t>(factor), shift};
  }
}

/// `dividend`, an `i32`, times the reciprocal.
Value scale_down(Builder& builder, Value dividend, Reciprocal reciprocal, uint64_t bound,
                 bool is_signed) {
  const bool fits =
      Wide{reciprocal.factor} * bound <= low_mask(is_signed ? 31 : 32) && reciprocal.shift < 32;
  const Value wide = builder.resize(dividend, fits ? kI32 : kI64, is_signed);
  const Value product = builder.binary(kMulI, wide, reciprocal.factor);
  return builder.resize(builder.binary(is_signed ? kShrSI : kShrUI, product, reciprocal.shift),
                        kI32, false);
}

/// A reciprocal that is rounded down may be shorter, since the remainder shows whether the quotient
/// is one too small. None if no product of 32 bits comes that near.
Value divide_by_estimate(Builder& builder, Value dividend, uint64_t divisor, uint64_t bound) {
  for (uint64_t shift = 1; shift < 32; ++shift) {
    const uint64_t scale = uint64_t{1} << shift;
    if (scale / divisor * bound > UINT32_MAX) break;
    if (scale % divisor * bound >= scale * divisor) continue;
    const Value estimate =
        builder.binary(kShrUI, builder.binary(kMulI, dividend, scale / divisor), shift);
    const Value rest = builder.binary(kSubI, dividend, builder.binary(kMulI, estimate, divisor));
    const Value is_short = builder.compare(Predicate::kUge, rest, builder.constant(kI32, divisor));
    return builder.binary(kAddI, estimate, builder.cast(kExtUI, is_short, kI32));
  }
  return {};
}

Value divide_unsigned(Builder& builder, Value dividend, uint64_t divisor, uint64_t bound,
                      const Preferences& preferences) {
  const Reciprocal reciprocal = find_reciprocal(divisor, bound);
  if (preferences.native_bits == 32 && Wide{reciprocal.factor} * bound > UINT32_MAX) {
    if (const Value quotient = divide_by_estimate(builder, dividend, divisor, bound))
      return quotient;
  }
  if (fits_unsigned(reciprocal.factor, 32))
    return scale_down(builder, dividend, reciprocal, bound, false);
  // The factor's 33rd bit adds the dividend once more; halving first keeps the sum in range.
  const Value part =
      scale_down(builder, dividend, {reciprocal.factor & low_mask(32), 32}, bound, false);
  const Value half = builder.binary(kShrUI, builder.binary(kSubI, dividend, part), uint64_t{1});
  return builder.binary(kShrUI, builder.binary(kAddI, half, part), reciprocal.shift - 33);
}

/// By a positive divisor.
Value divide_signed(Builder& builder, Value dividend, uint64_t divisor, uint64_t bound) {
  const uint64_t bits = builder.function().type(dividend).bits();
  const Value sign = builder.binary(kShrSI, dividend, bits - 1);
  if (!std::has_single_bit(divisor)) {
    const Value floor = scale_down(builder, dividend, find_reciprocal(divisor, bound), bound, true);
    return builder.binary(kSubI, floor, sign);
  }
  const Value rounded = builder.binary(kAddI, dividend, builder.binary(kAndI, sign, divisor - 1));
  return builder.binary(kShrSI, rounded, static_cast<uint64_t>(std::countr_zero(divisor)));
}

uint64_t magnitude(int64_t value) { return value < 0 ? -static_cast<uint64_t>(value) : value; }

bool is_signed_division(const OpData& op) { return op.opcode == kDivSI || op.opcode == kRemSI; }

/// The divisor's magnitude, if this is a division that can be expanded.
std::optional<uint64_t> find_divisor(const Function& function, const OpData& op) {
  if (op.form() != Form::kIntBinary || !op.is(kMayFault)) return {};
  const auto bits = function.constant_bits(op.operands[1]);
  if (bits.value_or(0) == 0) return {};
  const uint64_t divisor =
      is_signed_division(op) ? magnitude(*function.constant_signed(op.operands[1])) : *bits;
  if (function.type(op.result()).bits() > 32 && !std::has_single_bit(divisor)) return {};
  return divisor;
}

void expand(Function& function, Op op, uint64_t divisor, const analysis::Facts& facts,
            const Preferences& preferences) {
  const OpData& data = function[op];
  const Type type = function.type(data.result());
  const bool is_signed = is_signed_division(data);
  Builder builder(function, op);
  const Value dividend =
      builder.resize(data.operands[0], type.bits() > 32 ? type : kI32, is_signed);
  Value result;
  if (is_signed && !facts.is_non_negative()) {
    const uint64_t bound = std::max(magnitude(facts.signed_min), magnitude(facts.signed_max));
    result = divide_signed(builder, dividend, divisor, bound);
  } else if (std::has_single_bit(divisor)) {
    result = builder.binary(kShrUI, dividend, static_cast<uint64_t>(std::countr_zero(divisor)));
  } else {
    result = divide_unsigned(builder, dividend, divisor, facts.unsigned_max, preferences);
  }
  if (data.opcode == kRemSI || data.opcode == kRemUI) {
    result = builder.binary(kSubI, dividend, builder.binary(kMulI, result, divisor));
  } else if (is_signed && *function.constant_signed(data.operands[1]) < 0) {
    result = builder.binary(kSubI, builder.constant(function.type(result), 0), result);
  }
  function.replace(op, {builder.resize(result, type, false)});
}

}  // namespace

bool expand_division(Function& function, const Preferences& preferences) {
  remove_unreachable_blocks(function);
  std::vector<std::pair<Op, uint64_t>> divisions;
  function.walk([&](Op op) {
    if (const auto divisor = find_divisor(function, function[op]))
      divisions.emplace_back(op, *divisor);
  });
  if (divisions.empty()) return false;
  const Dominance dominance(function);
  Values dividends;
  for (const auto& [op, divisor] : divisions) dividends.push_back(function[op].operands[0]);
  const analysis::Ranges ranges(function, dominance, dividends);
  // Backward, while the facts of each dividend are still at hand.
  for (size_t i = divisions.size(); i-- > 0;) {
    const auto [op, divisor] = divisions[i];
    expand(function, op, divisor, ranges.at(function[op].operands[0], function[op].block),
           preferences);
  }
  return true;
}

bool expand_strides(Function& function, const Preferences& preferences) {
  bool changed = false;
  function.walk([&](Op op) {
    OpData& data = function[op];
    if (data.opcode != kAdvance || data.immediates[0] == 1 || is_free(function, op)) return;
    Builder builder(function, op);
    const Value count = builder.resize(data.operands[1], native_type(preferences), true);
    function.set_operand(op, 1,
                         builder.binary(kMulI, count, static_cast<uint64_t>(data.immediates[0])));
    data.immediates[0] = 1;
    changed = true;
  });
  return changed;
}

}  // namespace heddle::transform
