// Each function settles the special cases of C's Annex F, and then works a formula in `Real`s. Most
// infinities need no case, since they unpack as huge numbers.
#include "runtime/functions.h"
#include "runtime/series.h"

namespace heddle::runtime {
namespace {

/// The only operand, once a NaN has been passed on.
Real operand(const Format& format, const Ints& in) {
  format.pass_on_nan(in);
  return unpack(format, in[0]);
}

Real two(const Real& model) { return scale(model.one(), 1); }

/// For an odd function.
Int signed_as(const Format& format, Int x, const Real& result) {
  return format.with_sign_of(x, round(format, abs(result)));
}

void return_if_infinite(const Format& format, Int x) { return_if(format.is_infinite(x), {x}); }

Int exponential2(const Format& format, const Ints& in) {
  return round(format, exp2(operand(format, in)));
}

Int exponential_less_one(const Format& format, const Ints& in) {
  const Real x = operand(format, in);
  Real size = expm1_of_size(x);
  when(x.negative, size.parts(), [&] { size = size / (size + x.one()); });
  return signed_as(format, in[0], size);
}

Real log_operand(const Format& format, const Ints& in) {
  const Real x = operand(format, in);
  return_if(x.is_zero(), {in[0].like(format.sign_bit | format.infinity)});
  format.invalid_if(x.negative);
  return_if_infinite(format, in[0]);
  return x;
}

Int logarithm(const Format& format, const Ints& in) {
  return round(format, log(log_operand(format, in)));
}

Int logarithm2(const Format& format, const Ints& in) {
  const Logarithm parts = split_log(log_operand(format, in));
  return round(format, parts.power + parts.rest * kLog2E.like(parts.rest));
}

Int logarithm10(const Format& format, const Ints& in) {
  const Real natural = log(log_operand(format, in));
  return round(format, natural * kLog10E.like(natural));
}

Int logarithm_of_one_more(const Format& format, const Ints& in) {
  const Real x = operand(format, in);
  const uint64_t minus_one = format.sign_bit | format.one();
  format.invalid_if(in[0] > minus_one);
  return_if(in[0] == minus_one, {in[0].like(format.sign_bit | format.infinity)});
  return_if_infinite(format, in[0]);
  return round(format, log1p(x));
}

Int power(const Format& format, const Ints& in) {
  const Int one = in[0].like(format.one());
  return_if((in[0] == one) | format.is_zero(in[1]), {one});
  format.pass_on_nan(in);
  // The logarithm's error is multiplied by `y`, so even a float needs the long word.
  const Real x = with_width(unpack(format, in[0]), ir::kI64);
  const Real y = with_width(unpack(format, in[1]), ir::kI64);
  const Int is_large = y.exponent > format.fraction_bits;
  const Int from_units = select(is_large, 0, y.significand << y.exponent);
  const Int is_whole = (y.exponent >= 0) & ((from_units << 1) == 0);
  const Int sign = select(is_whole & top_bit(from_units), in[0] & format.sign_bit, 0);
  return_if(x.is_zero() | format.is_infinite(in[0]),
            {select(x.is_zero() ^ y.negative, sign, sign | format.infinity)});
  format.invalid_if(x.negative & !is_whole);
  const Logarithm parts = split_log(x);
  return sign | round(format, exp2(y * parts.power) * exp(y * parts.rest));
}

Int cube_root(const Format& format, const Ints& in) {
  const Real x = operand(format, in);
  return_if(x.is_zero(), in);
  const Int third = x.exponent * ((1 << 16) / 3) >> 16;
  const Real root = exp(log(scale(x, third * -3)) * kThird.like(x));
  return signed_as(format, in[0], scale(root, third));
}

Int hypotenuse(const Format& format, const Ints& in) {
  return_if(format.is_infinite(in[0]) | format.is_infinite(in[1]), {in[0].like(format.infinity)});
  format.pass_on_nan(in);
  const Real x = unpack(format, in[0]);
  const Real y = unpack(format, in[1]);
  return round(format, sqrt(x * x + y * y));
}

Angle angle_operand(const Format& format, const Ints& in) {
  const Real x = operand(format, in);
  format.invalid_if(format.is_infinite(in[0]));
  return reduce_angle(format, x);
}

Real cosine(const Angle& angle) { return sine({angle.quadrant + 1, angle.rest}); }

Int sin(const Format& format, const Ints& in) {
  return round(format, sine(angle_operand(format, in))) ^ (in[0] & format.sign_bit);
}

Int cos(const Format& format, const Ints& in) {
  return round(format, cosine(angle_operand(format, in)));
}

Int tan(const Format& format, const Ints& in) {
  const Angle angle = angle_operand(format, in);
  return round(format, sine(angle) / cosine(angle)) ^ (in[0] & format.sign_bit);
}

Int arc_tangent(const Format& format, const Ints& in) {
  const Real x = operand(format, in);
  return round(format, atan2(x, x.one()));
}

Int arc_tangent2(const Format& format, const Ints& in) {
  format.pass_on_nan(in);
  const Int run = select(format.is_zero(in[0] | in[1]), in[1] | format.one(), in[1]);
  return round(format, atan2(unpack(format, in[0]), unpack(format, run)));
}

Real unit_operand(const Format& format, const Ints& in) {
  const Real x = operand(format, in);
  format.invalid_if(format.magnitude(in[0]) > format.one());
  return x;
}

/// The other side of a right triangle whose longest is one.
Real other_side(const Real& x) { return sqrt((x.one() - x) * (x.one() + x)); }

Int arc_sine(const Format& format, const Ints& in) {
  const Real x = unit_operand(format, in);
  return round(format, atan2(x, other_side(x)));
}

Int arc_cosine(const Format& format, const Ints& in) {
  const Real x = unit_operand(format, in);
  return round(format, atan2(other_side(x), x));
}

Int sinh(const Format& format, const Ints& in) {
  const Real grown = expm1_of_size(operand(format, in));
  return signed_as(format, in[0], scale(grown + grown / (grown + grown.one()), -1));
}

Int cosh(const Format& format, const Ints& in) {
  const Real grown = exp(operand(format, in));
  return round(format, scale(grown + grown.one() / grown, -1));
}

Int tanh(const Format& format, const Ints& in) {
  const Real grown = expm1_of_size(scale(operand(format, in), 1));
  return signed_as(format, in[0], grown / (grown + two(grown)));
}

Int asinh(const Format& format, const Ints& in) {
  const Real x = abs(operand(format, in));
  return_if_infinite(format, in[0]);
  const Real square = x * x;
  return signed_as(format, in[0], log1p(x + square / (x.one() + sqrt(x.one() + square))));
}

Int acosh(const Format& format, const Ints& in) {
  const Real x = operand(format, in);
  format.invalid_if(in[0].as_signed() < format.one());
  return_if_infinite(format, in[0]);
  const Real excess = x - x.one();
  return round(format, log1p(excess + sqrt(excess * (x + x.one()))));
}

Int atanh(const Format& format, const Ints& in) {
  const Real x = abs(unit_operand(format, in));
  return_if(x.exponent == 0, {format.with_sign_of(in[0], format.infinity)});
  return signed_as(format, in[0], scale(log1p(scale(x, 1) / (x.one() - x)), -1));
}

Int erf(const Format& format, const Ints& in) {
  const Real x = operand(format, in);
  when(x.exponent < 0, {}, [&] { return_with({round(format, erf_near_zero(x))}); });
  return signed_as(format, in[0], x.one() - erfc_of_size(x));
}

Int erfc(const Format& format, const Ints& in) {
  const Real x = operand(format, in);
  when(x.exponent < -1, {}, [&] { return_with({round(format, x.one() - erf_near_zero(x))}); });
  const Real tail = erfc_of_size(x);
  return round(format, select(x.negative, two(x) - tail, tail));
}

constexpr MathFunction kFunctions[] = {
    {"exp", "ff", exponential},
    {"exp2", "ff", exponential2},
    {"expm1", "ff", exponential_less_one},
    {"log", "ff", logarithm},
    {"log2", "ff", logarithm2},
    {"log10", "ff", logarithm10},
    {"log1p", "ff", logarithm_of_one_more},
    {"pow", "fff", power},
    {"cbrt", "ff", cube_root},
    {"hypot", "fff", hypotenuse},
    {"sin", "ff", sin},
    {"cos", "ff", cos},
    {"tan", "ff", tan},
    {"asin", "ff", arc_sine},
    {"acos", "ff", arc_cosine},
    {"atan", "ff", arc_tangent},
    {"atan2", "fff", arc_tangent2},
    {"sinh", "ff", sinh},
    {"cosh", "ff", cosh},
    {"tanh", "ff", tanh},
    {"asinh", "ff", asinh},
    {"acosh", "ff", acosh},
    {"atanh", "ff", atanh},
    {"erf", "ff", erf},
    {"erfc", "ff", erfc},
};

}  // namespace

std::span<const MathFunction> elementary_functions() { return kFunctions; }

Int exponential(const Format& format, const Ints& in) {
  if (format.type == ir::kF32) return exponential_of_f32(in[0]);
  return round(format, exp(operand(format, in)));
}

Int silu(const Format& format, const Ints& in) {
  if (format.type == ir::kF32) return silu_of_f32(in[0]);
  const Real x = operand(format, in);
  format.invalid_if(in[0] == (format.sign_bit | format.infinity));
  return round(format, x / (x.one() + exp(-x)));
}

}  // namespace heddle::runtime
