// The functions of <cmath>, each written once for `float` and `double`.
#pragma once

#include <span>

#include "runtime/real.h"

namespace heddle::runtime {

struct MathFunction {
  /// For `double`. The name for `float` ends in a further `f`.
  std::string_view name;
  /// The result and then the parameters: `f` for the float, `i` for `int`, `l` for `long`, and `p`
  /// for a pointer.
  std::string_view signature;
  /// Floats come and go as their bits.
  Int (*body)(const Format& format, const Ints& in);
};

/// Those whose result is exact or correctly rounded.
std::span<const MathFunction> exact_functions();
/// Those that are right to a last place or so.
std::span<const MathFunction> elementary_functions();

/// The bodies of `scalar.expf` and `scalar.siluf`.
Int exponential(const Format& format, const Ints& in);
Int silu(const Format& format, const Ints& in);
/// What those two are for `f32`. Each must be the whole body of its routine.
Int exponential_of_f32(Int x);
Int silu_of_f32(Int x);

enum class Rounding : uint8_t { kTowardZero, kDown, kUp, kHalfAway, kHalfEven };

Int round_to_integer(const Format& format, Int x, Rounding rounding);

}  // namespace heddle::runtime
