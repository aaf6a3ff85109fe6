#include "runtime/real.h"

namespace heddle::runtime {
namespace {

// Far enough out that no product, quotient or root brings them back among a double's exponents.
constexpr int kZeroExponent = -(1 << 20);
constexpr int kInfiniteExponent = 1 << 14;

Real sum(const Real& left, const Real& right) {
  const Int swaps = is_smaller_in_size(left, right);
  const Real large = select(swaps, right, left);
  const Real small = select(swaps, left, right);
  // Both give up a bit, to leave room for the carry.
  const Int aligned = shift_right_sticky(small.significand, large.exponent - small.exponent + 1);
  const Int total = (large.significand >> 1) + negate_if(left.negative ^ right.negative, aligned);
  const Int negative = large.negative & ((total != 0) | small.negative);
  return normalize({negative, large.exponent + 1, total});
}

Real product(const Real& left, const Real& right) {
  const Int high = multiply_high(left.significand, right.significand);
  const Int low = left.significand * right.significand;
  const Int is_full = top_bit(high);
  const Int kept = select(is_full, high, high << 1 | top_bit(low));
  return {left.negative ^ right.negative, left.exponent + right.exponent + is_full,
          kept | (low != 0)};
}

Real quotient(const Real& left, const Real& right) {
  const Int divisor = right.significand;
  const Int is_short = left.significand < divisor;
  // `carry` is the bit of `rest` that lies above the word.
  Int carry = is_short & top_bit(left.significand);
  Int rest = left.significand << is_short;
  Int digits = rest.like(0);
  Int count = left.exponent.like(left.width());
  do_while({&carry, &rest, &digits, &count}, [&] {
    const Int fits = carry | (rest >= divisor);
    rest = select(fits, rest - divisor, rest);
    digits = digits << 1 | fits;
    carry = top_bit(rest);
    rest = rest << 1;
    count = count - 1;
    return count != 0;
  });
  return {left.negative ^ right.negative, left.exponent - right.exponent - is_short,
          digits | (carry | (rest != 0))};
}

/// One digit of the root for two of the radicand. The remainder needs two bits more than the root.
Real root(const Real& x) {
  Int radicand = x.significand >> (~x.exponent & 1);
  Int rest = radicand.like(0);
  Int digits = rest;
  Int count = x.exponent.like(x.width() - 2);
  do_while({&radicand, &rest, &digits, &count}, [&] {
    rest = rest << 2 | radicand >> (x.width() - 2);
    radicand = radicand << 2;
    const Int trial = digits << 2 | 1;
    const Int fits = rest >= trial;
    rest = select(fits, rest - trial, rest);
    digits = digits << 1 | fits;
    count = count - 1;
    return count != 0;
  });
  return {x.negative.like(0), x.exponent >> 1, digits << 2 | (rest != 0)};
}

Int rounded(const Format& format, const Real& x) {
  const int precision = format.fraction_bits + 1;
  // One less than the exponent field: the leading one adds into it, as does a carry from rounding.
  const Int field = x.exponent + (format.bias - 1);
  const Int floored = max(field, 0);
  const Int significand = shift_right_sticky(x.significand, floored - field);
  const Int kept = significand >> (x.width() - precision);
  const Int goes_up = (significand << precision | (kept & 1)) > uint64_t{1} << (x.width() - 1);
  const Int size = (kept.like(min(floored, 2 * format.bias)) << format.fraction_bits) + kept;
  const Int sign = kept.like(x.negative) << (format.type.bits() - 1);
  return sign | min(size + goes_up, format.infinity);
}

}  // namespace

Format::Format(ir::Type float_type)
    : type(float_type),
      word(type == ir::kF64 ? ir::kI64 : ir::kI32),
      fraction_bits(type == ir::kF64   ? 52
                    : type == ir::kF32 ? 23
                    : type == ir::kF16 ? 10
                                       : 7),
      bias((1 << (type.bits() - fraction_bits - 2)) - 1),
      sign_bit(uint64_t{1} << (type.bits() - 1)),
      infinity(power_of_two(bias + 1)) {}

void Format::pass_on_nan(const Ints& operands) const {
  Int first = operands.back();
  for (size_t i = operands.size() - 1; i-- > 0;) {
    first = select(is_nan(operands[i]), operands[i], first);
  }
  return_if(is_nan(first), {first | quiet_bit()});
}

void Format::invalid_if(Int condition) const {
  when(condition, {},
       [&] { return_with({condition.constant(word, sign_bit | infinity | quiet_bit())}); });
}

Real Real::from(const Ints& values, size_t first) {
  return {values[first], values[first + 1].as_signed(), values[first + 2]};
}

Real Real::constant(uint64_t top, int power) const {
  const uint64_t nearest = width() == 64 ? top : (top >> 32) + (top >> 31 & 1);
  return {negative.like(0), exponent.like(power), significand.like(nearest)};
}

Real call_real(std::string_view name, const Reals& arguments,
               const std::function<Real(const Reals&)>& body) {
  Ints flat;
  for (const Real& argument : arguments) {
    for (const Int& part : argument.values()) flat.push_back(part);
  }
  return Real::from(call_helper(name, flat.back().type(), flat, [&](const Ints& in) {
    Reals parameters;
    for (size_t first = 0; first < in.size(); first += 3)
      parameters.push_back(Real::from(in, first));
    return body(parameters).values();
  }));
}

Real unpack(const Format& format, Int x) {
  return Real::from(call_helper("unpack", format.type, {x}, [&](const Ints& in) {
    const Int size = format.magnitude(in[0]);
    const Int below = max((size >> format.fraction_bits).to_int() - 1, 0);
    const Int significand = size - (size.like(below) << format.fraction_bits);
    const Int exponent = below + (size.bits() - format.fraction_bits - format.bias);
    return normalize({format.is_negative(in[0]),
                      select(size == format.infinity, kInfiniteExponent, exponent), significand})
        .values();
  }));
}

Int round(const Format& format, const Real& x) {
  return call_helper("round", format.type, with_width(x, format.word).values(),
                     [&](const Ints& in) { return Ints{rounded(format, Real::from(in))}; })[0];
}

Real normalize(const Real& x) {
  const Ints parts = call_helper("normalize", x.significand.type(), {x.exponent, x.significand},
                                 [](const Ints& in) {
                                   const Int zeros = leading_zeros(in[1]);
                                   return Ints{select(in[1] == 0, kZeroExponent, in[0] - zeros),
                                               in[1] << (zeros & (in[1].bits() - 1))};
                                 });
  return {x.negative, parts[0].as_signed(), parts[1]};
}

Real with_width(const Real& x, ir::Type word) {
  if (x.significand.type() == word) return x;
  const Int whole = x.significand;
  return {x.negative, x.exponent,
          word == ir::kI64 ? whole.to(word) << 32 : (whole >> 32).to(word) | (whole.to(word) != 0)};
}

Real from_integer(Int number, ir::Type word) {
  const Int negative = number.is_signed() ? number < 0 : number.constant(ir::kI1, 0);
  const Int size = negate_if(negative, number).as_unsigned();
  const Int exponent = number.constant(ir::kI32, size.bits() - 1).as_signed();
  return with_width(normalize({negative, exponent, size}), word);
}

Int to_fixed(const Real& x, int fraction_bits) {
  const Int up = x.exponent + (fraction_bits - (x.width() - 1));
  return call_helper("shift", x.significand.type(), {x.significand, up}, [](const Ints& in) {
    const Int down = -in[1];
    return Ints{select(down <= 0, in[0] << in[1], select(down < in[0].bits(), in[0] >> down, 0))};
  })[0];
}

Real operator+(const Real& left, const Real& right) {
  return call_real("sum", {left, right}, [](const Reals& in) { return sum(in[0], in[1]); });
}

Real operator*(const Real& left, const Real& right) {
  return call_real("product", {left, right}, [](const Reals& in) { return product(in[0], in[1]); });
}

Real operator/(const Real& left, const Real& right) {
  return call_real("quotient", {left, right},
                   [](const Reals& in) { return quotient(in[0], in[1]); });
}

Real sqrt(const Real& x) {
  return call_real("root", {x}, [](const Reals& in) { return root(in[0]); });
}

Real select(Int condition, const Real& if_true, const Real& if_false) {
  return {if_false.negative ^ (condition & (if_true.negative ^ if_false.negative)),
          select(condition, if_true.exponent, if_false.exponent),
          select(condition, if_true.significand, if_false.significand)};
}

Int is_smaller_in_size(const Real& left, const Real& right) {
  const Int has_less = left.significand < right.significand;
  return left.exponent < right.exponent + has_less;
}

Int shift_right_sticky(Int word, Int amount) {
  return call_helper("shift_sticky", word.type(), {word, amount}, [](const Ints& in) {
    const Int places = min(in[1], in[0].bits() - 1);
    const Int kept = in[0] >> places;
    return Ints{kept | ((kept << places) != in[0])};
  })[0];
}

Int multiply_high(Int left, Int right, Int addend) {
  const Ints operands = {left, left.like(right), left.like(addend)};
  return call_helper("multiply_high", left.type(), operands, [](const Ints& in) {
    if (in[0].bits() == 32) return Ints{in[2] + (in[0].to(ir::kI64) * in[1] >> 32)};
    const auto lower = [](Int word) { return word.to(ir::kI32).to(ir::kI64); };
    const Int first = (in[0] >> 32) * lower(in[1]) + (lower(in[0]) * lower(in[1]) >> 32);
    const Int second = lower(in[0]) * (in[1] >> 32) + lower(first);
    return Ints{(in[0] >> 32) * (in[1] >> 32) + (first >> 32) + (second >> 32) + in[2]};
  })[0];
}

}  // namespace heddle::runtime
