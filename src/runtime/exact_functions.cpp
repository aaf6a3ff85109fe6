#include "runtime/arithmetic.h"
#include "runtime/functions.h"

namespace heddle::runtime {
namespace {

using enum Rounding;

void store(Int value, Int pointer) { value.code().builder.store(value.value(), pointer.value()); }

template <Rounding rounding>
Int to_whole(const Format& format, const Ints& in) {
  return round_to_integer(format, in[0], rounding);
}

template <Rounding rounding>
Int to_long(const Format& format, const Ints& in) {
  return float_to_integer(format, round_to_integer(format, in[0], rounding), ir::kI64);
}

template <ir::Predicate predicate>
Int choose(const Format& format, const Ints& in) {
  return choose_number(format, predicate, in[0], in[1]);
}

/// `|x|` modulo `|y|`, by long division.
Real modulo(const Real& x, const Real& y) {
  return call_real("modulo", {abs(x), y}, [](const Reals& in) {
    return_if(is_smaller_in_size(in[0], in[1]), in[0].values());
    const Int divisor = in[1].significand >> 1;
    const auto reduced = [&](Int number) { return min(number, number - divisor); };
    Int rest = in[0].significand >> 1;
    Int places = in[0].exponent - in[1].exponent;
    do_while({&rest, &places}, [&] {
      rest = reduced(rest) << 1;
      places = places - 1;
      return places >= 0;
    });
    return normalize({in[0].negative, in[1].exponent, rest});
  });
}

void check_remainder(const Format& format, const Ints& in) {
  format.pass_on_nan(in);
  format.invalid_if(format.is_infinite(in[0]) | format.is_zero(in[1]));
}

Int fmod(const Format& format, const Ints& in) {
  check_remainder(format, in);
  const Real rest = modulo(unpack(format, in[0]), unpack(format, in[1]));
  return format.with_sign_of(in[0], round(format, rest));
}

Int remainder(const Format& format, const Ints& in) {
  check_remainder(format, in);
  // Modulo twice the divisor, which tells whether the quotient is even.
  const Real step = abs(unpack(format, in[1]));
  const Real half = scale(step, -1);
  Real rest = modulo(unpack(format, in[0]), scale(step, 1));
  when(is_smaller_in_size(half, rest), rest.parts(), [&] {
    rest = rest - step;
    rest = select(rest.negative | is_smaller_in_size(rest, half), rest, rest - step);
  });
  return round(format, rest) ^ (in[0] & format.sign_bit);
}

Int ldexp(const Format& format, const Ints& in) {
  return_if(format.is_nan(in[0]), {in[0]});
  return round(format, scale(unpack(format, in[0]), min(max(in[1].as_signed(), -4096), 4096)));
}

Int is_zero_or_not_finite(const Format& format, Int x) {
  return format.magnitude(x) - 1 >= format.infinity - 1;
}

Int frexp(const Format& format, const Ints& in) {
  const Real x = unpack(format, in[0]);
  const Int stays = is_zero_or_not_finite(format, in[0]);
  store(select(stays, 0, x.exponent + 1), in[1]);
  return select(stays, in[0], round(format, scale(x, -1 - x.exponent)));
}

Int modf(const Format& format, const Ints& in) {
  const Int whole = round_to_integer(format, in[0], kTowardZero);
  store(whole, in[1]);
  format.pass_on_nan({in[0]});
  const Int part = round(format, unpack(format, in[0]) - unpack(format, whole));
  return format.with_sign_of(in[0], part);
}

Int ilogb(const Format& format, const Ints& in) {
  const Int special = select(format.is_infinite(in[0]), INT32_MAX, INT32_MIN);
  return select(is_zero_or_not_finite(format, in[0]), special, unpack(format, in[0]).exponent);
}

Int logb(const Format& format, const Ints& in) {
  return_if(format.is_zero(in[0]), {in[0].like(format.sign_bit | format.infinity)});
  return_if(format.magnitude(in[0]) >= format.infinity, {format.magnitude(in[0])});
  return integer_to_float(format, unpack(format, in[0]).exponent);
}

Int nextafter(const Format& format, const Ints& in) {
  format.pass_on_nan(in);
  return_if(compare(format, ir::Predicate::kOeq, in[0], in[1]), {in[1]});
  return_if(format.is_zero(in[0]), {format.with_sign_of(in[1], 1)});
  const Int rises = compare(format, ir::Predicate::kOlt, in[0], in[1]);
  return select(rises ^ format.is_negative(in[0]), in[0] + 1, in[0] - 1);
}

Int fdim(const Format& format, const Ints& in) {
  return_if(compare(format, ir::Predicate::kOle, in[0], in[1]), {in[0].like(0)});
  return add(format, in[0], in[1] ^ format.sign_bit);
}

/// A significand of two words.
struct Pair {
  Int high;
  Int low;
};

Pair select(Int condition, Pair if_true, Pair if_false) {
  return {select(condition, if_true.high, if_false.high),
          select(condition, if_true.low, if_false.low)};
}

Pair negate_if(Int condition, Pair x) {
  return select(condition, Pair{~x.high + (x.low == 0), -x.low}, x);
}

Pair shift_right_sticky(Pair x, Int amount) {
  const int width = x.high.bits();
  const Int is_far = amount >= width;
  const Int crossing = x.high << 1 << (width - 1 - amount);
  const Int low = shift_right_sticky(select(is_far, x.high | (x.low != 0), x.low),
                                     select(is_far, amount - width, amount));
  return select(is_far, Pair{x.high.like(0), low}, Pair{x.high >> amount, low | crossing});
}

Int fma(const Format& format, const Ints& in) {
  format.pass_on_nan(in);
  const Int overflows = format.is_infinite(in[0]) | format.is_infinite(in[1]);
  const Int subtracts = format.is_negative(in[0] ^ in[1] ^ in[2]);
  format.invalid_if(overflows & (format.is_zero(in[0]) | format.is_zero(in[1]) |
                                 (subtracts & format.is_infinite(in[2]))));
  const Real left = unpack(format, in[0]);
  const Real right = unpack(format, in[1]);
  const Real addend = unpack(format, in[2]);
  const int width = left.width();

  // The product is exact. It and the addend both leave a bit for the carry.
  const Int halved = left.significand >> 1;
  const Pair product{multiply_high(halved, right.significand), halved * right.significand};
  const Pair other{addend.significand >> 1, halved.like(0)};
  const Int lead = left.exponent + right.exponent + 1 - addend.exponent;
  const Int addend_leads = lead < 0;
  const Pair large = select(addend_leads, other, product);
  const Pair small = negate_if(subtracts, shift_right_sticky(select(addend_leads, product, other),
                                                             negate_if(addend_leads, lead)));
  const Int low = large.low + small.low;
  const Int high = large.high + small.high + (low < small.low);
  const Int flips = subtracts & top_bit(high);
  const Pair total = negate_if(flips, Pair{high, low});

  const Int is_zero = (high | low) == 0;
  const Int sign = addend.negative ^ (subtracts & !addend_leads) ^ flips;
  const Int negative = sign & !(is_zero & subtracts);
  const Int is_short = total.high == 0;
  const Pair top = select(is_short, Pair{total.low, total.high}, total);
  const Int exponent = addend.exponent + max(lead, 0) + select(is_short, 1 - width, 1);
  Real sum = normalize({negative, exponent, top.high});
  const Int zeros = leading_zeros(top.high) & (width - 1);
  sum.significand =
      sum.significand | top.low >> 1 >> (width - 1 - zeros) | ((top.low << zeros) != 0);
  return round(format, sum);
}

constexpr MathFunction kFunctions[] = {
    {"sqrt", "ff", [](const Format& format, const Ints& in) { return square_root(format, in[0]); }},
    {"fabs", "ff", [](const Format& format, const Ints& in) { return format.magnitude(in[0]); }},
    {"fmin", "fff", choose<ir::Predicate::kOlt>},
    {"fmax", "fff", choose<ir::Predicate::kOgt>},
    {"trunc", "ff", to_whole<kTowardZero>},
    {"floor", "ff", to_whole<kDown>},
    {"ceil", "ff", to_whole<kUp>},
    {"round", "ff", to_whole<kHalfAway>},
    {"rint", "ff", to_whole<kHalfEven>},
    {"nearbyint", "ff", to_whole<kHalfEven>},
    {"roundeven", "ff", to_whole<kHalfEven>},
    {"lround", "lf", to_long<kHalfAway>},
    {"llround", "lf", to_long<kHalfAway>},
    {"lrint", "lf", to_long<kHalfEven>},
    {"llrint", "lf", to_long<kHalfEven>},
    {"fmod", "fff", fmod},
    {"remainder", "fff", remainder},
    {"ldexp", "ffi", ldexp},
    {"scalbn", "ffi", ldexp},
    {"frexp", "ffp", frexp},
    {"modf", "ffp", modf},
    {"ilogb", "if", ilogb},
    {"logb", "ff", logb},
    {"nextafter", "fff", nextafter},
    {"fdim", "fff", fdim},
    {"fma", "ffff", fma},
};

}  // namespace

std::span<const MathFunction> exact_functions() { return kFunctions; }

Int round_to_integer(const Format& format, Int x, Rounding rounding) {
  const Int size = format.magnitude(x);
  const Int exponent = (size >> format.fraction_bits).to_int() - format.bias;
  const Int mask = x.like(low_mask(format.fraction_bits)) >> exponent;
  const uint64_t half = format.power_of_two(-1);

  // What to add before the fraction is cut off, and whether a number below one becomes one.
  Int increment = x.like(0);
  Int reaches_one = x.constant(ir::kI1, 0);
  if (rounding == kHalfAway) {
    increment = (mask >> 1) + 1;
    reaches_one = size >= half;
  } else if (rounding == kHalfEven) {
    increment = (mask >> 1) + ((size & (mask + 1)) != 0);
    reaches_one = size > half;
  } else if (rounding != kTowardZero) {
    const Int goes_outward = format.is_negative(x) ^ (rounding == kUp);
    increment = select(goes_outward, mask, 0);
    reaches_one = goes_outward & (size != 0);
  }
  const Int whole = select(exponent < 0, select(reaches_one, x.like(format.one()), 0),
                           (size + increment) & ~mask);
  return select(exponent >= format.fraction_bits, x, format.with_sign_of(x, whole));
}

}  // namespace heddle::runtime
