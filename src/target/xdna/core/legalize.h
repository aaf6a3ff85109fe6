// Rewrites High IR, with its structure lowered, into the part of it that an AIE2P core can do.
//
// Afterwards values are `i1`, `i32` or `buffer`. An `i1` has only constants, bitwise operations,
// selects and `extui`. `i8` and `i16` appear only between a load and an extension, or between a
// truncation and a store or an extension. Memory is accessed in aligned units of at most 32 bits.
// Minimum, maximum, negation, counting and copying are spelled out; division is a call.
#pragma once

#include "ir/module.h"

namespace heddle::xdna {

/// `(%dividend: i32, %divisor: i32) -> (i32, i32)`: the unsigned quotient and remainder. Selection
/// replaces its High IR body with the core's division steps.
constexpr std::string_view kDivideFunction = "heddle.divide_unsigned";

/// Changes each High function in place, signature included, and adds the run-time functions that
/// they need. Fails at an operation that the core cannot do.
Status legalize(ir::Module& module, bool optimize);

}  // namespace heddle::xdna
