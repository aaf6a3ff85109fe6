// Compares and converts vectors of floats, with integer operations and the unit's flushing adder.

#include "support/bits.h"
#include "target/xdna/core/vector/expand.h"
#include "target/xdna/core/vector/support.h"

namespace heddle::xdna {
namespace {

using namespace ir;
using enum Opcode;

/// Floats whose last bit is worth 1, or 2^16, and stays so for 22 bits either way.
constexpr uint64_t kUnits = 0x4b400000;
constexpr uint64_t kHighUnits = 0x53400000;

class FloatExpander {
 public:
  FloatExpander(Builder& builder, const OpData& op)
      : build_(builder),
        op_(op),
        from_(builder.function().type(op.operands[0])),
        to_(builder.function().type(op.result())),
        sign_(uint64_t{1} << (from_.element().bits() - 1)) {}

  Value run() {
    const Value left = op_.operands.front();
    const Value right = op_.operands.back();
    const bool has_words = is_native_type(lanes_like(build_, left, kI32));
    switch (op_.scalar_opcode()) {
      case kAddF:
      case kSubF:
      case kMulF: return expand_ieee_arithmetic(build_, op_);
      case kNegF: return as_result(build_.binary(kAddI, bits_of(left), sign_));
      case kAbsF: return as_result(magnitude(bits_of(left)));
      case kCmpF: return compare(op_.predicate, left, right);
      case kMinNumF: return pick(compare(Predicate::kOlt, right, left));
      case kMaxNumF: return pick(compare(Predicate::kOgt, right, left));
      case kSIToFP:
      case kUIToFP: return has_words ? from_integers(op_.scalar_opcode() == kSIToFP) : Value();
      case kFPToSI:
      case kFPToUI:
        return has_words && from_.element() != kF16 && to_.element() != kI1 ? to_integers()
                                                                            : Value();
      default: return {};
    }
  }

 private:
  Type type(Value value) const { return build_.function().type(value); }
  Value like(Value value, uint64_t bits) { return build_.constant(type(value), bits); }
  Value bits_of(Value floats) {
    return reinterpret(build_, floats, integer_type(type(floats).element().bits()));
  }
  Value as_result(Value bits) { return reinterpret(build_, bits, to_.element()); }
  Value magnitude(Value bits) {
    return build_.binary(kAndI, bits, low_mask(type(bits).element().bits() - 1));
  }
  Value test(Predicate predicate, Value left, uint64_t right) {
    return build_.compare(predicate, left, like(left, right));
  }
  Value invert(Value mask) { return build_.binary(kXorI, mask, 1); }

  Value is_nan(Value size) {
    const Type element = from_.element();
    return test(Predicate::kSgt, size,
                element == kF32   ? 0x7f800000
                : element == kF16 ? 0x7c00
                                  : 0x7f80);
  }

  /// An integer that is in the order of the float, and the same for both zeros.
  Value rank(Value floats) {
    const Value bits = bits_of(floats);
    const Value is_negative = test(Predicate::kSlt, bits, 0);
    return build_.select(is_negative, build_.binary(kSubI, like(bits, sign_), bits), bits);
  }

  Value compare(Predicate predicate, Value left, Value right) {
    using enum Predicate;
    struct Row {
      Predicate ordered;
      Predicate or_unordered;
      Predicate of_ranks;
    };
    constexpr Row kRows[] = {{kOeq, kUeq, kEq},  {kOne, kUne, kNe},  {kOlt, kUlt, kSlt},
                             {kOle, kUle, kSle}, {kOgt, kUgt, kSgt}, {kOge, kUge, kSge}};
    const Value left_size = magnitude(bits_of(left));
    const Value unordered = is_nan(build_.binary(kMaxSI, left_size, magnitude(bits_of(right))));
    for (const Row& row : kRows) {
      if (predicate != row.ordered && predicate != row.or_unordered) continue;
      const Value left_rank = rank(left);
      const Value holds = build_.compare(row.of_ranks, left_rank, rank(right));
      return predicate == row.ordered ? build_.binary(kAndI, holds, invert(unordered))
                                      : build_.binary(kOrI, holds, unordered);
    }
    return predicate == kUno ? unordered : invert(unordered);
  }

  Value pick(Value right_wins) {
    const Value left_is_nan = is_nan(magnitude(bits_of(op_.operands[0])));
    return build_.select(build_.binary(kOrI, left_is_nan, right_wins), op_.operands[1],
                         op_.operands[0]);
  }

  /// Integers of up to 22 bits, times what the last bit of `units` is worth.
  Value scaled_floats(Value words, uint64_t units) {
    const Value biased = reinterpret(build_, build_.binary(kAddI, words, units), kF32);
    return build_.flushed(kSubF, biased, like(biased, units));
  }

  Value from_integers(bool is_signed) {
    const bool is_wide = from_.element() == kI32;
    // A word would be rounded twice.
    if (to_.element() == kF16 || (is_wide && to_.element() != kF32)) return {};
    const Value words = build_.resize(op_.operands[0], vector_type(kI32, from_.lanes()), is_signed);
    if (!is_wide) {
      const Value exact = scaled_floats(words, kUnits);
      return to_.element() == kF32 ? exact : build_.cast(kFPTrunc, exact, to_);
    }
    const Value high =
        scaled_floats(build_.binary(is_signed ? kShrSI : kShrUI, words, 16), kHighUnits);
    return build_.flushed(kAddF, high, scaled_floats(build_.binary(kAndI, words, 0xffff), kUnits));
  }

  /// Takes from `rest` the nearest multiple of what the last bit of `units` is worth, and counts
  /// it.
  Value take_units(Value& rest, uint64_t units) {
    const Value bias = like(rest, units);
    const Value biased = build_.flushed(kAddF, rest, bias);
    rest = build_.flushed(kSubF, rest, build_.flushed(kSubF, biased, bias));
    return build_.binary(kSubI, bits_of(biased), units);
  }

  Value to_integers() {
    Value floats = op_.operands[0];
    if (from_.element() == kBF16)
      floats = build_.cast(kExtF, floats, vector_type(kF32, from_.lanes()));
    const Value bits = bits_of(floats);
    Value rest = reinterpret(build_, magnitude(bits), kF32);
    const Value high = to_.element() == kI32 ? take_units(rest, kHighUnits) : Value();
    Value size = take_units(rest, kUnits);
    const Value is_too_large = test(Predicate::kSlt, bits_of(rest), 0);
    size = build_.select(is_too_large, build_.binary(kSubI, size, 1), size);
    if (high) size = build_.binary(kAddI, size, build_.binary(kShlI, high, 16));
    if (op_.scalar_opcode() == kFPToSI) {
      const Value is_negative = test(Predicate::kSlt, bits, 0);
      size = build_.select(is_negative, build_.unary(kNegI, size), size);
    }
    return build_.resize(size, to_, false);
  }

  Builder& build_;
  const OpData& op_;
  const Type from_;
  const Type to_;
  const uint64_t sign_;
};

}  // namespace

Value expand_float_lanes(Builder& builder, const OpData& op) {
  return FloatExpander(builder, op).run();
}

}  // namespace heddle::xdna
