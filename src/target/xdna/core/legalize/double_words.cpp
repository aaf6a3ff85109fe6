#include "target/xdna/core/legalize/double_words.h"

namespace heddle::xdna {
namespace {

using namespace ir;
using enum Opcode;

Value is_below(Builder& build, Value left, Value right) {
  return build.cast(kExtUI, build.compare(Predicate::kUlt, left, right), kI32);
}

/// The upper word of the unsigned product, from four products of half-words.
Value multiply_high(Builder& build, Value left, Value right) {
  const auto lower = [&](Value word) { return build.binary(kAndI, word, 0xffff); };
  const auto upper = [&](Value word) { return build.binary(kShrUI, word, 16); };
  const auto multiply_add = [&](Value a, Value b, Value addend) {
    return build.binary(kAddI, build.binary(kMulI, a, b), addend);
  };
  const WordPair a{lower(left), upper(left)};
  const WordPair b{lower(right), upper(right)};
  const Value first = multiply_add(a.high, b.low, upper(build.binary(kMulI, a.low, b.low)));
  const Value second = multiply_add(a.low, b.high, lower(first));
  const Value top = multiply_add(a.high, b.high, upper(first));
  return build.binary(kAddI, top, upper(second));
}

WordPair multiply(Builder& build, WordPair left, WordPair right) {
  const Value low = build.binary(kMulI, left.low, right.low);
  Value high = multiply_high(build, left.low, right.low);
  high = build.binary(kAddI, high, build.binary(kMulI, left.low, right.high));
  high = build.binary(kAddI, high, build.binary(kMulI, left.high, right.low));
  return {low, high};
}

/// Bits leave the word that shifts first, `leader`, and enter the other.
WordPair shift(Builder& build, Opcode opcode, WordPair value, Value amount) {
  const bool is_left = opcode == kShlI;
  const Opcode forward = is_left ? kShlI : kShrUI;
  const Opcode backward = is_left ? kShrUI : kShlI;
  const Value leader = is_left ? value.low : value.high;
  const Value follower = is_left ? value.high : value.low;
  const auto pair = [&](Value new_leader, Value new_follower) {
    return is_left ? WordPair{new_leader, new_follower} : WordPair{new_follower, new_leader};
  };
  const Value filler =
      opcode == kShrSI ? build.binary(kShrSI, leader, 31) : build.constant(kI32, 0);

  if (const auto known = build.function().constant_bits(amount)) {
    const uint64_t within = *known % 32;
    const Value shifted = within == 0 ? leader : build.binary(opcode, leader, within);
    if (*known >= 32) return pair(filler, shifted);
    if (within == 0) return value;
    const Value crossing = build.binary(backward, leader, 32 - within);
    return pair(shifted, build.binary(kOrI, build.binary(forward, follower, within), crossing));
  }

  const Value within = build.binary(kAndI, amount, 31);
  const Value shifted = build.binary(opcode, leader, within);
  // In two steps, because one of 32 is not defined.
  const Value first_step = build.binary(backward, leader, 1);
  const Value crossing = build.binary(backward, first_step, build.binary(kXorI, within, 31));
  const Value joined = build.binary(kOrI, build.binary(forward, follower, within), crossing);
  const Value is_short = build.compare(Predicate::kEq, within, amount);
  const Value new_leader = build.select(is_short, shifted, filler);
  return pair(new_leader, build.select(is_short, joined, shifted));
}

WordPair count_leading_zeros(Builder& build, WordPair value) {
  const Value zero = build.constant(kI32, 0);
  const Value in_high = build.unary(kCtlzI, value.high);
  const Value in_low = build.binary(kAddI, build.unary(kCtlzI, value.low), 32);
  return {build.select(build.compare(Predicate::kEq, value.high, zero), in_low, in_high), zero};
}

}  // namespace

WordPair double_word_arithmetic(Builder& builder, Opcode opcode, WordPair left, WordPair right) {
  switch (opcode) {
    case kMulI: return multiply(builder, left, right);
    case kShlI:
    case kShrSI:
    case kShrUI: return shift(builder, opcode, left, right.low);
    case kCtlzI: return count_leading_zeros(builder, left);
    default: break;
  }
  WordPair result{builder.binary(opcode, left.low, right.low),
                  builder.binary(opcode, left.high, right.high)};
  if (opcode == kAddI || opcode == kSubI) {
    const Value carry = opcode == kAddI ? is_below(builder, result.low, left.low)
                                        : is_below(builder, left.low, right.low);
    result.high = builder.binary(opcode, result.high, carry);
  }
  return result;
}

Value double_word_compare(Builder& builder, Predicate predicate, WordPair left, WordPair right) {
  const Value by_low = builder.compare(as_unsigned(predicate), left.low, right.low);
  const Value by_high = builder.compare(predicate, left.high, right.high);
  if (predicate == Predicate::kEq) return builder.binary(kAndI, by_low, by_high);
  if (predicate == Predicate::kNe) return builder.binary(kOrI, by_low, by_high);
  return builder.select(builder.compare(Predicate::kEq, left.high, right.high), by_low, by_high);
}

}  // namespace heddle::xdna
