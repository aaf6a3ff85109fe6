// The few functions from which the rest of <cmath> is built. Each reduces its argument to a short
// range, and sums a Taylor series there in fixed point. The number of terms follows from the width,
// so one text serves `float` and `double`.
#pragma once

#include "runtime/real.h"

namespace heddle::runtime {

/// The first 64 bits of a number, of which the highest is worth `2^power`.
struct Constant {
  uint64_t top;
  int power;

  Real like(const Real& model) const { return model.constant(top, power); }
};

constexpr Constant kPi{0xc90fdaa22168c235, 1};
constexpr Constant kLn2{0xb17217f7d1cf79ac, -1};
constexpr Constant kLog2E{0xb8aa3b295c17f0bc, 0};
constexpr Constant kLog10E{0xde5bd8a937287195, -2};
constexpr Constant kThird{0xaaaaaaaaaaaaaaab, -2};

/// An argument beyond 2,048 counts as one between 2,048 and 4,096.
Real exp(const Real& x);
/// Exact for an integer. The same holds beyond 16,384.
Real exp2(const Real& x);
/// `e^|x| - 1`
Real expm1_of_size(const Real& x);

/// `log(x) = power * log(2) + rest`, where `rest` is as small as can be.
struct Logarithm {
  Real power;
  Real rest;
};

/// Of the magnitude, which must not be zero.
Logarithm split_log(const Real& x);
Real log(const Real& x);
Real log1p(const Real& x);

/// `|x| = quadrant * pi / 2 + rest`, modulo a turn.
struct Angle {
  Int quadrant;
  Real rest;
};

/// Keeps a whole word of `rest` for every finite float.
Angle reduce_angle(const Format& format, const Real& x);
Real sine(const Angle& angle);
/// `x` and `y` must not both be zero.
Real atan2(const Real& y, const Real& x);

/// For `|x| < 1`.
Real erf_near_zero(const Real& x);
/// Of the magnitude, which must be at least a half.
Real erfc_of_size(const Real& x);

}  // namespace heddle::runtime
