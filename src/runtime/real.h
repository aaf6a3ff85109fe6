// Floating point, taken apart. A `Real` has a whole word of significand, which is 8 bits more than
// a float's and 11 more than a double's, and an exponent that does not overflow.
//
// Its arithmetic truncates, and sets the lowest bit if anything was lost. One operation and then
// `round` is therefore exactly what IEEE 754 asks for, and a formula of a few operations is still
// right to a small part of the last place.
#pragma once

#include "runtime/code.h"

namespace heddle::runtime {

/// An IEEE 754 binary format. A float is handled as its bits, in the low part of a word.
struct Format {
  explicit Format(ir::Type float_type);

  ir::Type type;
  /// `i64` for `f64`, else `i32`.
  ir::Type word;
  int fraction_bits;
  int bias;
  uint64_t sign_bit;
  uint64_t infinity;

  uint64_t power_of_two(int exponent) const {
    return static_cast<uint64_t>(bias + exponent) << fraction_bits;
  }
  uint64_t one() const { return power_of_two(0); }
  uint64_t quiet_bit() const { return uint64_t{1} << (fraction_bits - 1); }

  Int magnitude(Int x) const { return x & (sign_bit - 1); }
  Int is_negative(Int x) const { return x >= sign_bit; }
  Int is_zero(Int x) const { return magnitude(x) == 0; }
  Int is_infinite(Int x) const { return magnitude(x) == infinity; }
  Int is_nan(Int x) const { return magnitude(x) > infinity; }
  Int with_sign_of(Int x, Int size) const { return (x & sign_bit) | size; }

  // Which NaN comes out is as on x86-64.

  /// Returns from the routine with the first NaN among `operands`, if there is one.
  void pass_on_nan(const Ints& operands) const;
  /// Returns from the routine with a new NaN.
  void invalid_if(Int condition) const;
};

/// `significand * 2^(exponent - (width - 1))`, where the significand's top bit is set. Zero has no
/// bit set and a very low exponent, and infinity is a very high power of two.
struct Real {
  Int negative;
  Int exponent;
  Int significand;

  int width() const { return significand.bits(); }
  Int is_zero() const { return significand == 0; }
  Variables parts() { return {&negative, &exponent, &significand}; }
  Ints values() const { return {negative, exponent, significand}; }
  /// From three values, starting at `first`.
  static Real from(const Ints& values, size_t first = 0);

  /// A constant of this width. `top` is its first 64 bits, of which the highest is worth `2^power`.
  Real constant(uint64_t top, int power) const;
  Real one() const { return constant(uint64_t{1} << 63, 0); }
};

using Reals = std::vector<Real>;

/// `call_helper` for a function from reals to a real.
Real call_real(std::string_view name, const Reals& arguments,
               const std::function<Real(const Reals&)>& body);

/// `x` must not be a NaN.
Real unpack(const Format& format, Int x);
/// To nearest, ties to even. The width may be any.
Int round(const Format& format, const Real& x);
/// Shifts the significand up until its top bit is set.
Real normalize(const Real& x);
Real with_width(const Real& x, ir::Type word);
/// Exact if `word` is as wide as `number`.
Real from_integer(Int number, ir::Type word);
/// The lowest word of `|x| * 2^fraction_bits`, whose own exponent must be under twice the width.
Int to_fixed(const Real& x, int fraction_bits);

Real operator+(const Real& left, const Real& right);
Real operator*(const Real& left, const Real& right);
/// The divisor must not be zero.
Real operator/(const Real& left, const Real& right);
/// Of the magnitude.
Real sqrt(const Real& x);

inline Real negate_if(Int condition, const Real& x) {
  return {x.negative ^ condition, x.exponent, x.significand};
}
inline Real operator-(const Real& x) { return negate_if(1, x); }
inline Real operator-(const Real& left, const Real& right) { return left + -right; }
inline Real abs(const Real& x) { return {x.negative.like(0), x.exponent, x.significand}; }
/// `x * 2^power`
inline Real scale(const Real& x, Int power) {
  return {x.negative, x.exponent + power, x.significand};
}
Real select(Int condition, const Real& if_true, const Real& if_false);
Int is_smaller_in_size(const Real& left, const Real& right);

/// Shifts by any amount that is not negative, and sets the lowest bit if a one fell out.
Int shift_right_sticky(Int word, Int amount);
/// The upper word of the unsigned product, plus `addend`.
Int multiply_high(Int left, Int right, Int addend = 0);

}  // namespace heddle::runtime
