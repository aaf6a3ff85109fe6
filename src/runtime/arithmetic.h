// The IR's own operations, for targets that lack them. Floats are passed as their bits.
#pragma once

#include "runtime/real.h"

namespace heddle::runtime {

// Exact to IEEE 754, rounding to nearest. These four take `f32` and `f64`.
Int add(const Format& format, Int left, Int right);
Int multiply(const Format& format, Int left, Int right);
Int divide(const Format& format, Int left, Int right);
Int square_root(const Format& format, Int x);

Int compare(const Format& format, ir::Predicate predicate, Int left, Int right);
/// `right` if it compares so with `left`, or if that is a NaN.
Int choose_number(const Format& format, ir::Predicate predicate, Int left, Int right);
Int convert(const Format& from, const Format& to, Int x);
/// `number` is an `i32` or `i64`, signed or not.
Int integer_to_float(const Format& format, Int number);
/// To an `i32` or `i64`. One routine serves both signednesses.
Int float_to_integer(const Format& format, Int x, ir::Type integer);

/// The quotient and the remainder of two `i32` or `i64`, signed or not.
Ints divide_integers(Int dividend, Int divisor);

}  // namespace heddle::runtime
