#include "runtime/arithmetic.h"

#include "ir/text.h"

namespace heddle::runtime {
namespace {

using ir::Predicate;

/// Calls cost more than the helpers of a common `f32` operation do.
void favour_speed(const Format& format, Int operand) {
  operand.code().inlines_helpers = format.word == ir::kI32;
}

/// Runs `body` only if an operand is infinite or a NaN, to keep its tests off the common path.
void unless_finite(const Format& format, Int left, Int right, const std::function<void()>& body) {
  when(max(format.magnitude(left), format.magnitude(right)) >= format.infinity, {}, [&] {
    format.pass_on_nan({left, right});
    body();
  });
}

/// Integers that are ordered as the floats are. Both zeros give 0.
Int rank(const Format& format, Int x) {
  return negate_if(format.is_negative(x), format.magnitude(x)).as_signed();
}

Int holds(const Format& format, Predicate predicate, Int left_bits, Int right_bits) {
  const Int unordered = format.is_nan(left_bits) | format.is_nan(right_bits);
  if (predicate == Predicate::kUno) return unordered;
  if (predicate == Predicate::kOrd) return !unordered;
  const Int left = rank(format, left_bits);
  const Int right = rank(format, right_bits);
  switch (predicate) {
    case Predicate::kOeq: return (left == right) & !unordered;
    case Predicate::kOne: return (left != right) & !unordered;
    case Predicate::kOlt: return (left < right) & !unordered;
    case Predicate::kOle: return (left <= right) & !unordered;
    case Predicate::kOgt: return (left > right) & !unordered;
    case Predicate::kOge: return (left >= right) & !unordered;
    case Predicate::kUeq: return (left == right) | unordered;
    case Predicate::kUne: return (left != right) | unordered;
    case Predicate::kUlt: return (left < right) | unordered;
    case Predicate::kUle: return (left <= right) | unordered;
    case Predicate::kUgt: return (left > right) | unordered;
    case Predicate::kUge: return (left >= right) | unordered;
    default: unreachable("not a float predicate");
  }
}

std::string name_of(ir::Type type, Int anything) {
  return ir::print(anything.code().builder.function().module(), type);
}

/// A bit at a time, from the divisor's place under the dividend's highest one.
Ints long_division(Int dividend, Int divisor) {
  return_if(dividend < divisor, {dividend.like(0), dividend});
  if (dividend.bits() == 64) {
    when((dividend >> 32) == 0, {}, [&] {
      const Int top = dividend.to(ir::kI32);
      const Int digits = top / divisor;
      return_with({dividend.like(digits), dividend.like(top - digits * divisor)});
    });
  }
  Int place = leading_zeros(divisor) - leading_zeros(dividend);
  Int part = divisor << place;
  Int digits = dividend.like(0);
  do_while({&dividend, &part, &digits, &place}, [&] {
    const Int fits = dividend >= part;
    dividend = select(fits, dividend - part, dividend);
    digits = digits << 1 | fits;
    part = part >> 1;
    place = place - 1;
    return place >= 0;
  });
  return {digits, dividend};
}

}  // namespace

Int add(const Format& format, Int left, Int right) {
  return call_routine("addf", format.type, {left, right}, [&](const Ints& in) {
    favour_speed(format, in[0]);
    unless_finite(format, in[0], in[1],
                  [&] { format.invalid_if((in[0] ^ in[1]) == format.sign_bit); });
    const Real first = unpack(format, in[0]);
    return Ints{round(format, first + unpack(format, in[1]))};
  })[0];
}

Int multiply(const Format& format, Int left, Int right) {
  return call_routine("mulf", format.type, {left, right}, [&](const Ints& in) {
    favour_speed(format, in[0]);
    unless_finite(format, in[0], in[1],
                  [&] { format.invalid_if(format.is_zero(in[0]) | format.is_zero(in[1])); });
    const Real first = unpack(format, in[0]);
    return Ints{round(format, first * unpack(format, in[1]))};
  })[0];
}

Int divide(const Format& format, Int left, Int right) {
  return call_routine("divf", format.type, {left, right}, [&](const Ints& in) {
    unless_finite(format, in[0], in[1], [&] { format.invalid_if(format.is_zero(in[0] ^ in[1])); });
    when(format.is_zero(in[1]), {}, [&] {
      format.invalid_if(format.is_zero(in[0]));
      return_with({format.with_sign_of(in[0] ^ in[1], format.infinity)});
    });
    const Real first = unpack(format, in[0]);
    return Ints{round(format, first / unpack(format, in[1]))};
  })[0];
}

Int square_root(const Format& format, Int x) {
  return call_routine("sqrtf", format.type, {x}, [&](const Ints& in) {
    format.pass_on_nan(in);
    return_if(format.is_zero(in[0]), in);
    format.invalid_if(format.is_negative(in[0]));
    return Ints{round(format, sqrt(unpack(format, in[0])))};
  })[0];
}

Int compare(const Format& format, Predicate predicate, Int left, Int right) {
  if (format.word == ir::kI32) return holds(format, predicate, left, right);
  const std::string name = fmt::format("cmpf.{}", ir::predicate_name(predicate));
  return call_routine(name, format.type, {left, right}, [&](const Ints& in) {
    return Ints{holds(format, predicate, in[0], in[1])};
  })[0];
}

Int choose_number(const Format& format, Predicate predicate, Int left, Int right) {
  return select(format.is_nan(left) | compare(format, predicate, right, left), right, left);
}

Int convert(const Format& from, const Format& to, Int x) {
  // A `bf16` is the upper half of an `f32`.
  if (from.type == ir::kBF16 && to.type == ir::kF32) return x << 16;
  if (from.type == ir::kF32 && to.type == ir::kBF16) {
    return select(from.is_nan(x), x | from.quiet_bit(), x + 0x7fff + (x >> 16 & 1)) >> 16;
  }
  return call_routine("convert." + name_of(from.type, x), to.type, {x}, [&](const Ints& in) {
    const int gain = to.fraction_bits - from.fraction_bits;
    const Int payload = in[0] & (from.quiet_bit() - 1);
    const Int moved = gain > 0 ? payload.to(to.word) << gain : (payload >> -gain).to(to.word);
    const Int sign = moved.like(from.is_negative(in[0])) << (to.type.bits() - 1);
    return_if(from.is_nan(in[0]), {sign | moved | (to.infinity | to.quiet_bit())});
    return Ints{round(to, unpack(from, in[0]))};
  })[0];
}

Int integer_to_float(const Format& format, Int number) {
  const std::string name =
      fmt::format("{}itofp.i{}", number.is_signed() ? 's' : 'u', number.bits());
  return call_routine(name, format.type, {number}, [&](const Ints& in) {
    favour_speed(format, in[0]);
    return Ints{round(format, from_integer(in[0], format.word))};
  })[0];
}

Int float_to_integer(const Format& format, Int x, ir::Type integer) {
  return call_routine("fptoi." + name_of(format.type, x), integer, {x}, [&](const Ints& in) {
    favour_speed(format, in[0]);
    const Real real =
        with_width(unpack(format, in[0]), integer == ir::kI64 ? integer : format.word);
    return Ints{negate_if(real.negative, to_fixed(real, 0).to(integer))};
  })[0];
}

Ints divide_integers(Int dividend, Int divisor) {
  if (!dividend.is_signed()) {
    return call_routine("divui", dividend.type(), {dividend, divisor},
                        [](const Ints& in) { return long_division(in[0], in[1]); });
  }
  return call_routine("divsi", dividend.type(), {dividend, divisor}, [](const Ints& in) {
    const auto size = [](Int number) { return negate_if(number < 0, number).as_unsigned(); };
    const Int top = size(in[0]);
    const Ints both = divide_integers(top, size(in[1]));
    return Ints{negate_if((in[0] ^ in[1]) < 0, both[0]), negate_if(in[0] < 0, both[1])};
  });
}

}  // namespace heddle::runtime
