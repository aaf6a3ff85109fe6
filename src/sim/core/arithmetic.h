// What the scalar unit computes. docs/hardware.md says which of these meanings are assumptions.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#include "support/bits.h"

namespace heddle::sim::arithmetic {

using Word = uint32_t;

constexpr int32_t as_signed(Word word) { return static_cast<int32_t>(word); }

constexpr Word subtract(Word a, Word b) { return a - b; }
constexpr Word multiply(Word a, Word b) { return a * b; }
constexpr Word exclusive_or(Word a, Word b) { return a ^ b; }
constexpr Word is_negative(Word a) { return a >> 31; }
constexpr Word absolute(Word a) { return is_negative(a) ? -a : a; }

// After a subtraction, the carry is set unless there was a borrow.
constexpr Word add_with_carry(Word a, Word b, Word carry) { return a + b + carry; }
constexpr Word subtract_with_carry(Word a, Word b, Word carry) { return a + ~b + carry; }
constexpr Word sum_carry(Word a, Word b, Word carry) { return (uint64_t{a} + b + carry) >> 32; }
constexpr Word difference_carry(Word a, Word b, Word carry) { return sum_carry(a, ~b, carry); }

constexpr Word equal(Word a, Word b) { return a == b; }
constexpr Word not_equal(Word a, Word b) { return a != b; }
constexpr Word less(Word a, Word b) { return as_signed(a) < as_signed(b); }
constexpr Word at_least(Word a, Word b) { return as_signed(a) >= as_signed(b); }
constexpr Word less_unsigned(Word a, Word b) { return a < b; }
constexpr Word at_least_unsigned(Word a, Word b) { return a >= b; }

constexpr Word leading_zeros(Word a) { return std::countl_zero(a); }
constexpr Word leading_sign_bits(Word a) { return leading_zeros(is_negative(a) ? ~a : a); }
constexpr Word population(Word a) { return std::popcount(a); }

// A negative count shifts right.
constexpr Word shift_logical(Word a, Word count) {
  return is_negative(count) ? a >> (-count % 32) : a << (count % 32);
}
constexpr Word shift_arithmetic(Word a, Word count) {
  return is_negative(count) ? as_signed(a) >> (-count % 32) : a << (count % 32);
}

// One step of a restoring division, as xdna-emu measured it on AIE2. The dividend leaves `bits` at
// the top while the quotient enters at the bottom.
constexpr Word partial_remainder(Word remainder, Word bits) { return remainder << 1 | bits >> 31; }
constexpr Word divide_remainder(Word remainder, Word divisor, Word bits) {
  const Word partial = partial_remainder(remainder, bits);
  return partial >= divisor ? partial - divisor : partial;
}
constexpr Word divide_quotient(Word remainder, Word divisor, Word bits) {
  return bits << 1 | (partial_remainder(remainder, bits) >= divisor ? 1 : 0);
}

/// A dimension's counter in 2D and 3D addressing.
constexpr Word next_count(Word count, Word wraps) { return wraps != 0 ? 0 : count + 1; }

inline float as_float(Word word) { return std::bit_cast<float>(word); }

/// Hosts differ in the NaN that they make.
inline Word from_float(float number) {
  return std::isnan(number) ? 0x7fc00000 : std::bit_cast<Word>(number);
}

inline int binary_point(Word shift) { return static_cast<int>(sign_extend(shift, 6)); }

inline Word fix_to_float(Word a, Word shift) {
  return from_float(std::ldexp(static_cast<float>(as_signed(a)), -binary_point(shift)));
}

/// Rounds to even and saturates.
inline Word float_to_fix(Word a, Word shift) {
  const double scaled = std::nearbyint(std::ldexp(double{as_float(a)}, binary_point(shift)));
  if (std::isnan(scaled)) return 0;
  return static_cast<int32_t>(std::clamp<double>(scaled, INT32_MIN, INT32_MAX));
}

inline Word square_root(Word a) { return from_float(std::sqrt(as_float(a))); }
inline Word inverse(Word a) { return from_float(1 / as_float(a)); }
inline Word inverse_square_root(Word a) {
  return from_float(static_cast<float>(1 / std::sqrt(double{as_float(a)})));
}

constexpr Word with_odd_parity(Word header) { return header | (~population(header) & 1) << 31; }

/// `position` is the sender's core_id: the column from bit 16, the row from bit 0.
constexpr Word packet_header(Word id, Word type, Word position) {
  return with_odd_parity((position >> 16 & 0x7f) << 21 | (position & 0x1f) << 16 | type << 12 |
                         (id & 0x1f));
}

/// `command` is the operation above the two bits of the length.
constexpr Word control_header(Word address, Word command, Word reply_id) {
  return with_odd_parity((reply_id & 0x1f) << 24 | command << 20 | address);
}

}  // namespace heddle::sim::arithmetic
