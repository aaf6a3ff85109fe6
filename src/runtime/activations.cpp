// `expf` and `siluf` of `f32`, which kernels apply to whole tensors. The formulas in `Real`s would
// bring a dozen routines into each such kernel, so these two are worked in fixed point, each as one
// routine without a branch. "1.31" is a word with 31 bits of fraction.
#include "runtime/functions.h"

namespace heddle::runtime {
namespace {

/// The bits of 128. From there on, each result is zero, infinite or the argument itself.
constexpr uint32_t kLimit = 0x43000000;
/// log2(e) in 16.16, rounded down.
constexpr int kLog2OfE = 94548;
/// log(2) in 0.32, and by how many 256ths of its last place that is too large.
constexpr uint32_t kLogOfTwo = 0xb17217f8;
constexpr int kLogOfTwoExcess = 46;
/// The polynomial that meets e^-r at the Chebyshev nodes of [0, 0.712], and is within 2^-28 of it
/// there. In 1.31, from r^6 down; the signs alternate.
constexpr uint32_t kDecayTerms[] = {0x0020017a, 0x0104a6ff, 0x054f7ccd, 0x1553e6a0,
                                    0x3fffd4e6, 0x7ffffe17, 0x7ffffffc};

/// `|x|`, or the last float below the limit.
Real limited_size(const Format& format, Int x) {
  return unpack(format, min(format.magnitude(x), kLimit - 1));
}

/// In 25.7, and wrong by at most its last place.
Int roughly(const Real& size) {
  return (size.significand >> min(24 - size.exponent, 31)).as_signed();
}

/// The upper word of the product, or up to two less. On a 32-bit target it takes half the
/// operations of `multiply_high`.
Int upper_product(Int left, Int right) {
  const Int left_top = left >> 16;
  const Int right_top = right >> 16;
  return left_top * right_top + (left_top * (right & 0xffff) >> 16) +
         ((left & 0xffff) * right_top >> 16);
}

/// `e^-z * 2^halvings` in 1.31, from the fraction of `z` in 0.32. That is enough, because
/// `z - halvings * log(2)` must lie in the polynomial's range.
Int decay(Int fraction, Int halvings) {
  const Int rest = fraction - halvings * kLogOfTwo + (halvings * kLogOfTwoExcess >> 8);
  Int sum = rest.like(kDecayTerms[0]);
  for (const uint32_t term : std::span(kDecayTerms).subspan(1)) {
    sum = term - upper_product(sum, rest);
  }
  return sum;
}

/// In 1.31, of a number from 1 to 2 in 4.28. Each of Newton's steps doubles the bits that are
/// right.
Int reciprocal(Int divisor) {
  const Int upper = divisor >> 13;
  // 24/17 - 8/17 * divisor in 16.16, which has four.
  Int guess = 92521 - (upper * 30840 >> 15);
  for (int step = 0; step < 2; ++step) guess = guess * (-(upper * guess) >> 16) >> 15;
  // The product is so near to one that its lowest word holds all of the difference.
  const Int shortfall = (-(divisor * guess)).as_signed();
  return (guess << 15) + ((shortfall >> 16) * guess >> 13);
}

}  // namespace

Int exponential_of_f32(Int x) {
  const Format format(ir::kF32);
  x.code().inlines_helpers = true;
  const Real size = limited_size(format, x);
  const Int grows = !format.is_negative(x);
  // Less what both factors may be wrong by, so that there are never too many.
  const Int halvings = (negate_if(grows, roughly(size)) * kLog2OfE - (kLog2OfE + (1 << 13))) >> 23;
  const Int power = decay(negate_if(grows, to_fixed(size, 32)), halvings);
  return select(format.is_nan(x), x | format.quiet_bit(),
                round(format, normalize({grows.like(0), -halvings, power})));
}

// With d = e^-|x|, this is x / (1 + d) above zero and x * d / (1 + d) below.
Int silu_of_f32(Int x) {
  const Format format(ir::kF32);
  x.code().inlines_helpers = true;
  const Real size = limited_size(format, x);
  const Int negative = format.is_negative(x);
  const Int halvings = roughly(size) * kLog2OfE >> 23;
  const Int power = decay(to_fixed(size, 32), halvings);
  const Int share = reciprocal((power >> min(halvings + 3, 31)) + (1 << 28));
  const Int factor = select(negative, (upper_product(share, power) + 1) << 1, share);
  const Int exponent = size.exponent + 1 - select(negative, halvings, 0);
  const Int product = upper_product(size.significand, factor);
  const Int result = round(format, normalize({negative, exponent, product}));
  // Minus infinity gives infinity over infinity.
  const Int is_invalid = x == (format.sign_bit | format.infinity);
  return select(is_invalid | format.is_nan(x), x | format.quiet_bit(),
                select(x.as_signed() >= kLimit, x, result));
}

}  // namespace heddle::runtime
