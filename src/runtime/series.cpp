#include "runtime/series.h"

#include <bit>
#include <cmath>

namespace heddle::runtime {
namespace {

constexpr uint64_t kOne = uint64_t{1} << 63;
constexpr Constant kRootOfTwo{0xb504f333f9de6484, 0};
constexpr Constant kTanOfEighthPi{0xd413cccfe7799211, -2};
constexpr Constant kOneOverPi{0xa2f9836e4e44152a, -2};
constexpr Constant kTwoOverRootOfPi{0x906eba8214db688d, 0};
constexpr Constant kExpOfMinusQuarter{0xc75f7cf564105743, -1};
/// The first 128 bits of the fraction of log(2).
constexpr uint64_t kLn2Bits[] = {0xb17217f7d1cf79ab, 0xc9e3b39803f2f6af};
/// The fraction of 2 / pi, as far as the largest double needs it.
constexpr uint64_t kTwoOverPiBits[] = {0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041,
                                       0xfe5163abdebbc561, 0xb7246e3a424dd2e0, 0x06492eea09d1921c,
                                       0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41,
                                       0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f,
                                       0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
                                       0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08};

uint64_t word_of(std::span<const uint64_t> bits, int index, int width) {
  return width == 64 ? bits[index] : bits[index / 2] >> (index % 2 == 0 ? 32 : 0) & 0xffffffff;
}

// Coefficients, as multiples of 2^-63.

uint64_t over_factorial(int n) { return n == 0 ? kOne : over_factorial(n - 1) / n; }
uint64_t exp_term(int k) { return over_factorial(k); }
uint64_t expm1_term(int k) { return over_factorial(k + 1); }
uint64_t cos_term(int k) { return over_factorial(2 * k); }
uint64_t sin_term(int k) { return over_factorial(2 * k + 1); }
uint64_t atan_term(int k) { return kOne / (2 * k + 1); }
uint64_t erf_term(int k) { return over_factorial(k) / (2 * k + 1); }

enum class Signs : uint8_t { kPositive, kAlternating };

/// The sum of `term(k) * x^k`, which must be below 2. `x` is a fraction of one word, up to
/// `largest`.
Real series(Int x, double largest, uint64_t (*term)(int), Signs signs) {
  const int dropped = 64 - x.bits();
  const auto coefficient = [&](int k) { return (term(k) + (low_mask(dropped) >> 1)) >> dropped; };
  int last = 0;
  for (double power = largest; static_cast<double>(coefficient(last + 1)) * power >= 1; ++last) {
    power *= largest;
  }
  Int sum = x.like(coefficient(last));
  for (int k = last - 1; k >= 0; --k) {
    sum = signs == Signs::kPositive ? multiply_high(sum, x, coefficient(k))
                                    : coefficient(k) - multiply_high(sum, x);
  }
  return normalize({x.constant(ir::kI1, 0), x.constant(ir::kI32, 0).as_signed(), sum});
}

/// Of a number below one.
Int fraction(const Real& x) { return to_fixed(x, x.width()); }

Int fraction_squared(const Real& x) {
  const Int size = fraction(x);
  return multiply_high(size, size);
}

Real limit_exponent(const Real& x, int most) {
  return {x.negative, min(x.exponent, most), x.significand};
}

Real to_real(Int number, const Real& model) {
  return from_integer(model.significand.like(number).as_signed(), model.significand.type());
}

/// `log((1 + s) / (1 - s))`, for `|s| < 0.172`.
Real log_of_ratio(const Real& s) {
  return call_real("log_of_ratio", {s}, [](const Reals& in) {
    return scale(in[0], 1) * series(fraction_squared(in[0]), 0.03, atan_term, Signs::kPositive);
  });
}

/// A word of the fraction of 2 / pi; zero before the first.
Int word_of_two_over_pi(const Format& format, Int index) {
  return call_routine("two_over_pi", format.word, {index}, [&](const Ints& in) {
    const int width = static_cast<int>(format.word.bits());
    Int word = in[0].constant(format.word, 0);
    for (int i = 0; i <= (format.bias - 1) / width + 2; ++i) {
      word = select(in[0] == i, word_of(kTwoOverPiBits, i, width), word);
    }
    return Ints{word};
  })[0];
}

}  // namespace

Real exp(const Real& x) {
  return call_real("exp", {x}, [](const Reals& in) {
    const Real limited = limit_exponent(in[0], 11);
    const int width = limited.width();
    // |x| = k * log(2) + rest. The rest is under a half, so its lowest word is all of it.
    const Int rough = to_fixed(limited, 16).to(ir::kI32);
    const Int k = multiply_high(rough, kLog2E.top >> 32, 1 << 14) >> 15;
    const uint64_t ln2 = word_of(kLn2Bits, 0, width);
    const Int correction = (k * (word_of(kLn2Bits, 1, width) >> (width - 16)) + (1 << 15)) >> 16;
    const Int rest = negate_if(limited.negative,
                               fraction(limited) - limited.significand.like(k) * ln2 - correction);
    const Int borrows = top_bit(rest);
    const Real power = series(select(borrows, rest + ln2, rest), 0.7, exp_term, Signs::kPositive);
    return scale(power, negate_if(limited.negative, k) - borrows);
  });
}

Real exp2(const Real& x) {
  return call_real("exp2", {x}, [](const Reals& in) {
    const Real limited = limit_exponent(in[0], 14);
    const Real part = normalize({limited.negative, limited.exponent.like(-1), fraction(limited)});
    return scale(exp(part * kLn2.like(part)), negate_if(limited.negative, to_fixed(limited, 0)));
  });
}

Real expm1_of_size(const Real& x) {
  return call_real("expm1", {abs(x)}, [](const Reals& in) {
    when(in[0].exponent >= -1, {}, [&] { return_with((exp(in[0]) - in[0].one()).values()); });
    return in[0] * series(fraction(in[0]), 0.5, expm1_term, Signs::kPositive);
  });
}

Logarithm split_log(const Real& x) {
  const Int power = x.exponent + (x.significand > kRootOfTwo.like(x).significand);
  const Real near_one = scale(abs(x), -power);
  // A sum would drop the last bit, which matters here.
  const Int is_below = near_one.exponent < 0;
  const Int distance = select(is_below, -x.significand, x.significand << 1);
  const Real less_one = normalize({is_below, x.exponent.like(-1), distance});
  return {to_real(power, x), log_of_ratio(less_one / (near_one + x.one()))};
}

Real log(const Real& x) {
  return call_real("log", {x}, [](const Reals& in) {
    const Logarithm parts = split_log(in[0]);
    return parts.power * kLn2.like(in[0]) + parts.rest;
  });
}

Real log1p(const Real& x) {
  return call_real("log1p", {x}, [](const Reals& in) {
    when(in[0].exponent >= -2, {}, [&] { return_with(log(in[0] + in[0].one()).values()); });
    return log_of_ratio(in[0] / (in[0] + scale(in[0].one(), 1)));
  });
}

// After Payne and Hanek: of the product with 2 / pi, only three words are neither whole turns nor
// too small to matter.
Angle reduce_angle(const Format& format, const Real& x) {
  const Ints out = call_routine("reduce_angle", format.word, abs(x).values(), [&](const Ints& in) {
    const Real size = Real::from(in);
    const int width = size.width();
    return_if(size.exponent < -1, {in[0], in[1], in[2], in[1].like(0)});
    const Int start = size.exponent - 1;
    const Int first = (start >> std::countr_zero(format.word.bits())) - 1;
    const Int offset = start & (width - 1);
    Ints words;
    for (int i = 0; i < 4; ++i) words.push_back(word_of_two_over_pi(format, first + i));
    const auto window = [&](int i) {
      return words[i] << offset | words[i + 1] >> 1 >> (width - 1 - offset);
    };
    const Int partial = size.significand * window(1);
    const Int low = multiply_high(size.significand, window(2), partial);
    const Int high =
        multiply_high(size.significand, window(1), size.significand * window(0) + (low < partial));
    const Int quadrant = (high + (uint64_t{1} << (width - 3))) >> (width - 2);
    const Real quarters = scale(to_real(high - (quadrant << (width - 2)), size), 2 - width) +
                          normalize({size.negative, start.like(1 - width), low});
    Ints results = (quarters * scale(kPi.like(size), -1)).values();
    results.push_back(quadrant.to(ir::kI32));
    return results;
  });
  return {out[3], Real::from(out)};
}

Real sine(const Angle& angle) {
  Ints arguments = angle.rest.values();
  arguments.push_back(angle.quadrant);
  const Real size =
      Real::from(call_routine("sine", arguments[2].type(), arguments, [](const Ints& in) {
        const Real rest = Real::from(in);
        const Int square = fraction_squared(rest);
        when((in[3] & 1) != 0, {},
             [&] { return_with(series(square, 0.62, cos_term, Signs::kAlternating).values()); });
        return (rest * series(square, 0.62, sin_term, Signs::kAlternating)).values();
      }));
  return negate_if((angle.quadrant & 2) != 0, size);
}

Real atan2(const Real& y, const Real& x) {
  return call_real("atan2", {y, x}, [](const Reals& in) {
    // The angle is a number of eighths of a turn, and up to half an eighth more or less.
    const Int is_steep = is_smaller_in_size(in[1], in[0]);
    Real rise = abs(select(is_steep, in[1], in[0]));
    Real run = abs(select(is_steep, in[0], in[1]));
    const Int is_diagonal = is_smaller_in_size(run * kTanOfEighthPi.like(run), rise);
    const Real slope = select(is_diagonal, rise - run, rise) / select(is_diagonal, rise + run, run);
    const Real rest =
        slope * series(fraction_squared(slope), 0.172, atan_term, Signs::kAlternating);
    Int eighths = select(is_diagonal, 1, select(is_steep, 2, 0));
    eighths = select(in[1].negative, 4 - eighths, eighths);
    const Real angle = to_real(eighths, rest) * scale(kPi.like(rest), -2) +
                       negate_if(is_steep ^ in[1].negative, rest);
    return negate_if(in[0].negative, abs(angle));
  });
}

Real erf_near_zero(const Real& x) {
  return call_real("erf", {x}, [](const Reals& in) {
    return in[0] * kTwoOverRootOfPi.like(in[0]) *
           series(fraction_squared(in[0]), 1, erf_term, Signs::kAlternating);
  });
}

// The trapezoidal rule with steps of a half, after Matta and Reichel (1971):
//   x / pi * e^(-x^2) * (1 / (2 x^2) + sum of e^(-n^2 / 4) / (x^2 + n^2 / 4)) - 2 / (e^(4 pi x) -
//   1)
Real erfc_of_size(const Real& x) {
  return call_real("erfc", {abs(x)}, [](const Reals& in) {
    const Real size = limit_exponent(in[0], 5);
    const Real square = size * size;
    // The sum is kept as a fraction, to divide only once.
    Real above = size.one();
    Real below = scale(square, 1);
    Real weight = size.one();
    Real ratio = kExpOfMinusQuarter.like(size);
    const Real decay = ratio * ratio;
    Int n = size.exponent.like(1);
    Variables changed = {&n};
    for (Real* real : {&above, &below, &weight, &ratio}) {
      for (Int* part : real->parts()) changed.push_back(part);
    }
    do_while(changed, [&] {
      weight = weight * ratio;
      ratio = ratio * decay;
      const Real divisor = square + scale(to_real(n * n, size), -2);
      above = above * divisor + weight * below;
      below = below * divisor;
      n = n + 1;
      return n <= (size.width() == 64 ? 12 : 8);
    });
    const Real sum = size * kOneOverPi.like(size) * exp(-square) * above / below;
    // The last term belongs to a pole, which is passed only below 2 pi.
    return_if(is_smaller_in_size(scale(kPi.like(size), 1), size), sum.values());
    return sum - scale(size.one(), 1) / (exp(scale(size * kPi.like(size), 2)) - size.one());
  });
}

}  // namespace heddle::runtime
