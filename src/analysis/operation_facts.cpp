// What each operation makes of its operands' facts.
#include <algorithm>

#include "analysis/facts.h"
#include "ir/module.h"

namespace heddle::analysis {

using namespace ir;

namespace {

/// Holds any sum of two 64-bit numbers, and any product of two signed ones.
using Wide = __int128;

struct Interval {
  Wide min;
  Wide max;
};

Interval unsigned_range(const Facts& facts) { return {facts.unsigned_min, facts.unsigned_max}; }
Interval signed_range(const Facts& facts) { return {facts.signed_min, facts.signed_max}; }

/// The exact range of a sum, a difference or a product, before it wraps.
Interval exact_range(Opcode opcode, Interval left, Interval right) {
  if (opcode == Opcode::kAddI) return {left.min + right.min, left.max + right.max};
  if (opcode == Opcode::kSubI) return {left.min - right.max, left.max - right.min};
  const auto times = [](Wide a, Wide b) {
    // Only the product of two unsigned numbers can be larger, and the exact figure is of no use.
    constexpr Wide kHuge = Wide{1} << 126;
    return a > INT32_MAX && b > INT32_MAX && a > kHuge / b ? kHuge : a * b;
  };
  const auto [min, max] = std::minmax({times(left.min, right.min), times(left.min, right.max),
                                       times(left.max, right.min), times(left.max, right.max)});
  return {min, max};
}

/// Brings an exact range into that of a type. It survives wrapping if both ends wrap alike.
Interval wrap_into(Interval type, unsigned bits, Interval exact, bool never_wraps) {
  if (exact.min >= type.min && exact.max <= type.max) return exact;
  if (never_wraps) {
    return {std::clamp(exact.min, type.min, type.max), std::clamp(exact.max, type.min, type.max)};
  }
  const Wide turns = (exact.min - type.min) >> bits;
  if (turns != (exact.max - type.min) >> bits || exact.max >= Wide{1} << 126) return type;
  const Wide shift = turns * (Wide{1} << bits);
  return {exact.min - shift, exact.max - shift};
}

Facts from_ranges(unsigned bits, Interval as_unsigned, Interval as_signed, uint8_t flags = 0) {
  Facts facts = Facts::unknown(bits);
  as_unsigned = wrap_into(unsigned_range(facts), bits, as_unsigned, flags & kNoUnsignedWrap);
  as_signed = wrap_into(signed_range(facts), bits, as_signed, flags & kNoSignedWrap);
  facts.unsigned_min = static_cast<uint64_t>(as_unsigned.min);
  facts.unsigned_max = static_cast<uint64_t>(as_unsigned.max);
  facts.signed_min = static_cast<int64_t>(as_signed.min);
  facts.signed_max = static_cast<int64_t>(as_signed.max);
  return facts;
}

/// For a range that is the same whether read as signed or as unsigned, up to wrapping.
Facts between(unsigned bits, Wide min, Wide max) {
  return from_ranges(bits, {min, max}, {min, max}).sharpened();
}

Facts with_bits(Facts facts, uint64_t zeros, uint64_t ones) {
  facts.zeros = zeros & low_mask(facts.bits);
  facts.ones = ones & low_mask(facts.bits);
  return facts.sharpened();
}

Facts arithmetic(Opcode opcode, const Facts& left, Facts right, uint8_t flags) {
  const Facts facts =
      from_ranges(left.bits, exact_range(opcode, unsigned_range(left), unsigned_range(right)),
                  exact_range(opcode, signed_range(left), signed_range(right)), flags);
  if (opcode == Opcode::kMulI) {
    const uint64_t known = low_mask(std::min(left.trailing_known(), right.trailing_known()));
    const uint64_t product = left.ones * right.ones;
    const uint64_t zeros = low_mask(left.trailing_zeros() + right.trailing_zeros());
    return with_bits(facts, zeros | (~product & known), product & known);
  }
  // A carry is known where the least and the greatest sum agree on it.
  const bool subtracts = opcode == Opcode::kSubI;
  if (subtracts) std::swap(right.zeros, right.ones);
  const uint64_t least = left.ones + right.ones + subtracts;
  const uint64_t greatest = ~left.zeros + ~right.zeros + subtracts;
  const uint64_t known =
      (left.zeros | left.ones) & (right.zeros | right.ones) & ~(least ^ greatest);
  return with_bits(facts, ~least & known, least & known);
}

Facts shift(Opcode opcode, const Facts& left, const Facts& amount) {
  const unsigned bits = left.bits;
  const uint64_t least = amount.unsigned_min;
  if (least >= bits) return Facts::unknown(bits);
  const uint64_t most = std::min<uint64_t>(amount.unsigned_max, bits - 1);
  if (opcode == Opcode::kShlI) {
    const Interval factor{Wide{1} << least, Wide{1} << most};
    const Facts facts = from_ranges(bits, exact_range(Opcode::kMulI, unsigned_range(left), factor),
                                    exact_range(Opcode::kMulI, signed_range(left), factor));
    if (least != most) return with_bits(facts, low_mask(left.trailing_zeros() + least), 0);
    return with_bits(facts, left.zeros << least | low_mask(least), left.ones << least);
  }
  const uint64_t kept = least == most ? ~uint64_t{0} : 0;
  if (opcode == Opcode::kShrUI) {
    const Facts facts = between(bits, left.unsigned_min >> most, left.unsigned_max >> least);
    return with_bits(facts, left.zeros >> least & kept, left.ones >> least & kept);
  }
  const Facts facts = between(bits, std::min(left.signed_min >> least, left.signed_min >> most),
                              std::max(left.signed_max >> least, left.signed_max >> most));
  return with_bits(facts, sign_extend(left.zeros, bits) >> least & kept,
                   sign_extend(left.ones, bits) >> least & kept);
}

Facts divide(Opcode opcode, const Facts& left, const Facts& right) {
  const unsigned bits = left.bits;
  if (right.unsigned_max == 0) return Facts::unknown(bits);
  if (opcode == Opcode::kDivUI) {
    return between(bits, left.unsigned_min / right.unsigned_max,
                   left.unsigned_max / std::max<uint64_t>(right.unsigned_min, 1));
  }
  if (opcode == Opcode::kRemUI) {
    return between(bits, 0, std::min(left.unsigned_max, right.unsigned_max - 1));
  }
  const Wide below = std::min<int64_t>(left.signed_min, 0);
  const Wide above = std::max<int64_t>(left.signed_max, 0);
  if (opcode == Opcode::kRemSI) {
    const Wide largest = std::max<Wide>(-Wide{right.signed_min}, right.signed_max) - 1;
    return between(bits, std::max(below, -largest), std::min(above, largest));
  }
  if (!right.is_non_negative())
    return between(bits, std::min(below, -above), std::max(above, -below));
  const Wide divisor = std::max<int64_t>(right.signed_min, 1);
  return between(bits, below / divisor, above / divisor);
}

Facts extreme(Predicate keeps_left, const Facts& left, const Facts& right) {
  return either(assuming(left, keeps_left, right), assuming(right, keeps_left, left));
}

Facts resize(const Facts& facts, unsigned bits, bool is_signed) {
  if (bits <= facts.bits) {
    return with_bits(from_ranges(bits, unsigned_range(facts), signed_range(facts)), facts.zeros,
                     facts.ones);
  }
  if (!is_signed) {
    return with_bits(from_ranges(bits, unsigned_range(facts), unsigned_range(facts)), facts.zeros,
                     facts.ones);
  }
  return with_bits(from_ranges(bits, signed_range(facts), signed_range(facts)),
                   sign_extend(facts.zeros, facts.bits), sign_extend(facts.ones, facts.bits));
}

/// Of an address, only the low bits mean the same on every target.
Facts address_ending_in(uint64_t ending, unsigned known_bits) {
  constexpr unsigned kMostAlignmentBits = 12;
  const uint64_t known = low_mask(std::min(known_bits, kMostAlignmentBits));
  Facts facts = Facts::unknown(64);
  facts.zeros = ~ending & known;
  facts.ones = ending & known;
  return facts;
}

Facts aligned_to(uint64_t alignment) { return address_ending_in(0, std::countr_zero(alignment)); }

Facts advanced(const Facts& base, const Facts& count, uint64_t stride) {
  const unsigned known =
      count.trailing_known() >= count.bits ? 64 : count.trailing_known() + std::countr_zero(stride);
  return address_ending_in(base.ones + sign_extend(count.ones, count.bits) * stride,
                           std::min(base.trailing_known(), known));
}

Facts address_facts(const Function& function, const OpData& op, std::span<const Facts> operands) {
  switch (op.opcode) {
    case Opcode::kAlloca: return aligned_to(op.immediates[0]);
    case Opcode::kAssumeAlignment: {
      const Facts promised = aligned_to(op.immediates[0]);
      const bool is_sharper = operands[0].trailing_known() > promised.trailing_known();
      return is_sharper && (operands[0].ones & promised.zeros) == 0 ? operands[0] : promised;
    }
    case Opcode::kFromAddress:
      return address_ending_in(operands[0].ones, operands[0].trailing_known());
    case Opcode::kGlobal: {
      const Global* global = function.module().find_global(op.symbol);
      return aligned_to(global ? global->alignment : 1);
    }
    case Opcode::kAdvance: return advanced(operands[0], operands[1], op.immediates[0]);
    default: return Facts::unknown(64);
  }
}

}  // namespace

Facts binary_facts(Opcode opcode, const Facts& left, const Facts& right, uint8_t flags) {
  Facts facts = Facts::unknown(left.bits);
  switch (opcode) {
    case Opcode::kAddI:
    case Opcode::kSubI:
    case Opcode::kMulI: return arithmetic(opcode, left, right, flags);
    case Opcode::kShlI:
    case Opcode::kShrSI:
    case Opcode::kShrUI: return shift(opcode, left, right);
    case Opcode::kDivSI:
    case Opcode::kDivUI:
    case Opcode::kRemSI:
    case Opcode::kRemUI: return divide(opcode, left, right);
    case Opcode::kMinSI: return extreme(Predicate::kSle, left, right);
    case Opcode::kMaxSI: return extreme(Predicate::kSge, left, right);
    case Opcode::kMinUI: return extreme(Predicate::kUle, left, right);
    case Opcode::kMaxUI: return extreme(Predicate::kUge, left, right);
    case Opcode::kAndI:
      facts.unsigned_max = std::min(left.unsigned_max, right.unsigned_max);
      return with_bits(facts, left.zeros | right.zeros, left.ones & right.ones);
    case Opcode::kOrI:
      facts.unsigned_min = std::max(left.unsigned_min, right.unsigned_min);
      return with_bits(facts, left.zeros & right.zeros, left.ones | right.ones);
    case Opcode::kXorI:
      return with_bits(facts, (left.zeros & right.zeros) | (left.ones & right.ones),
                       (left.zeros & right.ones) | (left.ones & right.zeros));
    default: return facts;
  }
}

Facts result_facts(const Function& function, Op op, std::span<const Facts> operands) {
  const OpData& data = function[op];
  const Type type = function.type(data.result());
  const unsigned bits = type.bits();
  if (data.opcode == Opcode::kSelect) {
    const auto condition = operands[0].constant();
    return condition ? operands[*condition ? 1 : 2] : either(operands[1], operands[2]);
  }
  if (type == kBuffer) return address_facts(function, data, operands);
  if (data.form() == Form::kIntBinary) {
    return binary_facts(data.opcode, operands[0], operands[1], data.flags);
  }
  switch (data.opcode) {
    case Opcode::kConstant: return Facts::exactly(bits, data.immediates[0]);
    case Opcode::kExtSI: return resize(operands[0], bits, true);
    case Opcode::kExtUI:
    case Opcode::kTruncI: return resize(operands[0], bits, false);
    case Opcode::kIndexCast: return resize(operands[0], bits, type == kIndex);
    case Opcode::kAddress:
      return with_bits(Facts::unknown(bits), operands[0].zeros, operands[0].ones);
    case Opcode::kNegI: return arithmetic(Opcode::kSubI, Facts::exactly(bits, 0), operands[0], 0);
    case Opcode::kAbsI:
      return between(bits, 0,
                     std::max<Wide>(-Wide{operands[0].signed_min}, operands[0].signed_max));
    case Opcode::kCtlzI:
    case Opcode::kCttzI:
    case Opcode::kCtpopI: return between(bits, 0, bits);
    case Opcode::kCmpI: {
      const auto answer = decide(data.predicate, operands[0], operands[1]);
      return answer ? Facts::exactly(1, *answer) : Facts::unknown(1);
    }
    default: return Facts::unknown(bits);
  }
}

Facts local_facts(const Function& function, Value value, unsigned depth) {
  const ValueData& data = function[value];
  if (!has_facts(data.type)) return Facts::unknown(64);
  if (!data.op) return Facts::unknown(data.type.bits());
  const OpData& op = function[data.op];
  if (op.opcode == Opcode::kConstant) return Facts::exactly(data.type.bits(), op.immediates[0]);
  if (op.opcode == Opcode::kAssumeNoAlias && op.block && depth > 0) {
    return local_facts(function, op.operands[data.index], depth - 1);
  }
  if (depth == 0 || !op.block || !passes_facts_on(op)) return Facts::unknown(data.type.bits());
  SmallVector<Facts, 3> operands;
  for (const Value operand : op.operands) {
    operands.push_back(local_facts(function, operand, depth - 1));
  }
  return result_facts(function, data.op, operands);
}

}  // namespace heddle::analysis
