// IEEE sums and products of f32, subnormal numbers included, without a branch.
//
// The unit's adder rounds rightly, but only among normal numbers. So operands are scaled into that
// range, and the adder does all rounding there: adding a power of two that stands for the least
// normal number rounds a value just as a subnormal result must be.

#include "target/xdna/core/vector/expand.h"
#include "target/xdna/core/vector/patterns.h"

namespace heddle::xdna {
namespace {

using namespace ir;
using enum Opcode;
using enum Predicate;

constexpr uint32_t kSign = 0x80000000;
constexpr uint32_t kFraction = 0x007fffff;
constexpr uint32_t kNan = 0x7fc00000;

/// A number in the exponent's field.
constexpr uint32_t exponent(int value) { return static_cast<uint32_t>(value) << 23; }
constexpr uint32_t power_of_two(int power) { return exponent(127 + power); }
constexpr uint32_t kLeastNormal = exponent(1);
constexpr uint32_t kInfinity = exponent(255);

/// Everything here is the bits of floats, in lanes of i32.
class IeeeWriter {
 public:
  IeeeWriter(Builder& builder, unsigned lanes)
      : build_(builder), words_(vector_type(kI32, lanes)) {}

  Value sum(Value a, Value b) {
    // From here on, a subnormal addend is lost in rounding, and no difference is subnormal.
    constexpr uint32_t kLeastSafe = power_of_two(-100);
    const Value size_of_a = with(kAndI, a, ~kSign);
    const Value size_of_b = with(kAndI, b, ~kSign);
    const Value first = scaled_up(a, size_of_a);
    const Value scaled = flushed(kAddF, first, scaled_up(b, size_of_b));

    const Value size = with(kAndI, scaled, ~kSign);
    const Value is_subnormal = below(size, kScaledLeast);
    const Value units = with(kSubI, flushed(kAddF, size, number(kScaledLeast)), kScaledLeast);
    const Value unscaled = build_.select(is_subnormal, units, with(kSubI, size, kScale));
    const Value tiny = build_.binary(kOrI, unscaled, with(kAndI, scaled, kSign));
    const Value is_tiny = below(build_.binary(kMaxSI, size_of_a, size_of_b), kLeastSafe);
    const Value result = build_.select(is_tiny, tiny, flushed(kAddF, a, b));
    // Two negative zeros keep their sign.
    return build_.binary(kOrI, result, with(kAndI, build_.binary(kAndI, a, b), kSign));
  }

  Value product(Value a, Value b, bool of_bfloats) {
    const Value size_of_a = with(kAndI, a, ~kSign);
    const Value size_of_b = with(kAndI, b, ~kSign);
    const Value large = build_.binary(kMaxSI, size_of_a, size_of_b);
    const Value small = build_.binary(kMinSI, size_of_a, size_of_b);
    // If the larger is subnormal too, the product is zero whatever is done with it.
    const Value is_subnormal = below(small, kLeastNormal);
    const Value one = number(power_of_two(0));
    const Value raised = flushed(kSubF, build_.binary(kOrI, small, one), one);
    const Value normal = build_.select(is_subnormal, raised, small);
    const Value bias = build_.select(is_subnormal, number(exponent(127 + 126)), one);
    const Value small_power = build_.binary(kSubI, with(kAndI, normal, kInfinity), bias);
    const Value large_power = with(
        kSubI, with(kMaxSI, with(kAndI, large, kInfinity), power_of_two(-100)), power_of_two(0));
    const Value power =
        with(kMinSI, with(kMaxSI, build_.binary(kAddI, small_power, large_power), exponent(-157)),
             exponent(128));

    const Parts parts = of_bfloats ? bfloat_product(large, normal) : long_product(large, normal);
    Value size = rounded(parts, power);
    const Value is_zero = build_.compare(kEq, small, number(0));
    size = build_.select(is_zero, number(0), size);
    size =
        build_.select(below(large, kInfinity), size, build_.select(is_zero, number(kNan), large));
    const Value sign = with(kAndI, build_.binary(kAddI, with(kAndI, a, kSign), b), kSign);
    return build_.binary(kOrI, size, sign);
  }

 private:
  static constexpr uint32_t kScale = exponent(64);
  static constexpr uint32_t kScaledLeast = kLeastNormal + kScale;

  /// A product of two significands, from 1 to 4. `low` is below the last bit of `high`, or none.
  struct Parts {
    Value high;
    Value low;
  };

  Value number(uint32_t bits) { return build_.constant(words_, bits); }
  Value with(Opcode opcode, Value left, uint32_t right) {
    return build_.binary(opcode, left, number(right));
  }
  Value below(Value size, uint32_t limit) { return build_.compare(kSlt, size, number(limit)); }
  Value flushed(Opcode opcode, Value left, Value right) {
    left = reinterpret(build_, left, kF32);
    return reinterpret(build_, build_.flushed(opcode, left, reinterpret(build_, right, kF32)),
                       kI32);
  }

  /// A subnormal number gets a leading one, which is then taken off.
  Value scaled_up(Value value, Value size) {
    const Value is_subnormal = below(size, kLeastNormal);
    const Value plain = with(kAddI, value, kScale);
    const Value padded = with(kOrI, value, kScaledLeast);
    return build_.select(is_subnormal, flushed(kSubF, padded, with(kAndI, padded, ~kFraction)),
                         plain);
  }

  Parts bfloat_product(Value a, Value b) {
    const auto significand = [&](Value size) {
      const Value bits = with(kOrI, with(kAndI, size, kFraction), power_of_two(0));
      const Value floats = reinterpret(build_, bits, kF32);
      const Value narrow = build_.cast(kFPTrunc, floats, lanes_like(build_, floats, kBF16));
      return build_.cast(kExtF, narrow, lanes_like(build_, floats, kF32));
    };
    const Value first = significand(a);
    return {reinterpret(build_, build_.flushed(kMulF, first, significand(b)), kI32)};
  }

  /// `count` times 2^power, for a count of up to 23 bits.
  Value float_of(Value count, int power) {
    const uint32_t bias = power_of_two(power + 23);
    return flushed(kSubF, with(kOrI, count, bias), number(bias));
  }

  /// From halves of 8 and 16 bits. The lowest 16 bits of the product only show whether any is set.
  Parts long_product(Value a, Value b) {
    const auto upper = [&](Value size) {
      return with(kAddI, with(kShrUI, with(kAndI, size, kFraction), 16), 128);
    };
    const auto lower = [&](Value size) { return with(kAndI, size, 0xffff); };
    const auto times = [&](Value left, Value right) { return build_.binary(kMulI, left, right); };
    const Value a_high = upper(a);
    const Value a_low = lower(a);
    const Value b_high = upper(b);
    const Value b_low = lower(b);
    const Value bottom = times(a_low, b_low);
    Value middle = with(kShrUI, bottom, 16);
    middle = build_.binary(kAddI, middle, times(a_high, b_low));
    middle = build_.binary(kAddI, middle, times(a_low, b_high));
    const Value carried = with(kShrUI, middle, 16);
    const Value high = float_of(build_.binary(kAddI, carried, times(a_high, b_high)), -14);
    const Value is_inexact = with(kMinUI, lower(bottom), 1);
    return {high, float_of(build_.binary(kOrI, with(kShlI, lower(middle), 1), is_inexact), -31)};
  }

  /// The product times 2^power, with `power` in the exponent's field.
  Value rounded(const Parts& parts, Value power) {
    const Value least_normal = build_.binary(kSubI, number(kLeastNormal), power);
    const Value is_subnormal = build_.compare(kSlt, parts.high, least_normal);
    const Value floor = build_.select(is_subnormal, least_normal, number(0));
    Value total = flushed(kAddF, floor, parts.high);
    if (parts.low) {
      // What looked like a tie, and went down, was none if there is more below.
      const Value lost = flushed(kSubF, parts.high, flushed(kSubF, total, floor));
      const Value was_tie = build_.compare(kEq, lost, with(kSubI, floor, exponent(24)));
      const Value missed = build_.select(was_tie, with(kMinUI, parts.low, 1), number(0));
      total = build_.binary(kAddI, flushed(kAddF, total, parts.low), missed);
    }
    const Value normal = with(kMinUI, build_.binary(kAddI, total, power), kInfinity);
    return build_.select(is_subnormal, build_.binary(kSubI, total, floor), normal);
  }

  Builder& build_;
  const Type words_;
};

}  // namespace

/// f32 has more than twice the bits of bf16, so rounding twice does no harm.
Value expand_ieee_arithmetic(Builder& builder, const OpData& op) {
  const Function& function = builder.function();
  const Type type = function.type(op.result());
  if (type.element() == kF16 || type.lanes() > kMostIeeeLanes) return {};
  const Type floats = vector_type(kF32, type.lanes());
  bool of_bfloats = true;
  Values bits;
  for (Value operand : op.operands) {
    if (type != floats) operand = builder.cast(kExtF, operand, floats);
    of_bfloats &= holds_bfloats(function, operand);
    bits.push_back(reinterpret(builder, operand, kI32));
  }
  if (op.scalar_opcode() == kSubF) bits[1] = builder.binary(kAddI, bits[1], kSign);
  IeeeWriter writer(builder, type.lanes());
  const Value result =
      reinterpret(builder,
                  op.scalar_opcode() == kMulF ? writer.product(bits[0], bits[1], of_bfloats)
                                              : writer.sum(bits[0], bits[1]),
                  kF32);
  return type == floats ? result : builder.cast(kFPTrunc, result, type);
}

}  // namespace heddle::xdna
