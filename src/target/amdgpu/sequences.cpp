#include "target/amdgpu/sequences.h"

namespace heddle::amdgpu {
namespace {

using enum Opcode;
using enum ir::Opcode;
using ir::Predicate;

constexpr uint32_t bits_of(float value) { return std::bit_cast<uint32_t>(value); }
constexpr uint64_t bits_of(double value) { return std::bit_cast<uint64_t>(value); }

/// For `v_cmp_class`: both zeros and positive infinity, which are their own roots.
constexpr uint32_t kOwnRoots = 0x260;

/// Rodeheffer, "Software Integer Division", 2008. The estimate is at most 2 too small.
Source divide_unsigned(LowBuilder& low, bool wants_remainder, Source dividend, Source divisor) {
  constexpr uint32_t kJustUnderTwoTo32 = 0x4f7ffffe;
  const ir::Value reciprocal = low(kVRcpIflagF32, {low(kVCvtF32U32, {divisor})});
  Source inverse = low(kVCvtU32F32, {low(kVMulF32, {kJustUnderTwoTo32, reciprocal})});
  const Source error = low.binary(kMulI, low.binary(kSubI, 0, divisor), inverse);
  inverse = low.binary(kAddI, inverse, low.multiply_high(inverse, error, false));

  Source quotient = low.multiply_high(dividend, inverse, false);
  Source remainder = low.binary(kSubI, dividend, low.binary(kMulI, quotient, divisor));
  for (int step = 0; step < 2; ++step) {
    const Source is_short = low.compare(Predicate::kUge, remainder, divisor);
    quotient = low.select(is_short, false, low.binary(kAddI, quotient, 1), quotient);
    remainder = low.select(is_short, false, low.binary(kSubI, remainder, divisor), remainder);
  }
  return wants_remainder ? remainder : quotient;
}

}  // namespace

Source divide_words(LowBuilder& low, ir::Opcode opcode, Source dividend, Source divisor) {
  const bool wants_remainder = opcode == kRemSI || opcode == kRemUI;
  if (opcode == kDivUI || opcode == kRemUI) {
    return divide_unsigned(low, wants_remainder, dividend, divisor);
  }
  const auto with_sign = [&](Source word, Source sign) {
    return low.binary(kSubI, low.binary(kXorI, word, sign), sign);
  };
  const Source dividend_sign = low.binary(kShrSI, dividend, 31);
  const Source divisor_sign = low.binary(kShrSI, divisor, 31);
  const Source dividend_size = with_sign(dividend, dividend_sign);
  const Source divisor_size = with_sign(divisor, divisor_sign);
  const Source size = divide_unsigned(low, wants_remainder, dividend_size, divisor_size);
  return with_sign(
      size, wants_remainder ? dividend_sign : low.binary(kXorI, dividend_sign, divisor_sign));
}

ir::Value divide_floats(LowBuilder& low, bool is_double, Source dividend, Source divisor) {
  const Opcode scale = is_double ? kVDivScaleF64 : kVDivScaleF32;
  const Opcode multiply_add = is_double ? kVFmaF64 : kVFmaF32;
  const Form& residual = is_double ? kResidualF64 : kResidualF32;
  const ir::Value top = low.in_class(dividend, is_double ? kVectorPair : kVector);
  const ir::Value bottom = low.in_class(divisor, is_double ? kVectorPair : kVector);

  const ir::Value scaled_bottom = low(scale, {bottom, bottom, top});
  ir::Value inverse = low(is_double ? kVRcpF64 : kVRcpF32, {scaled_bottom});
  for (int step = 0; step < (is_double ? 2 : 1); ++step) {
    const Source one = is_double ? bits_of(1.0) : bits_of(1.0F);
    inverse = low(multiply_add, {low(residual, {scaled_bottom, inverse, one}), inverse, inverse});
  }
  const ir::Values scaled_top = low.emit(scale, {top, bottom, top}).results;
  ir::Value quotient = low(is_double ? kVMulF64 : kVMulF32, {scaled_top[0], inverse});
  const auto rest = [&] { return low(residual, {scaled_bottom, quotient, scaled_top[0]}); };
  if (!is_double) quotient = low(multiply_add, {rest(), inverse, quotient});
  quotient = low(is_double ? kDivFmasF64 : kDivFmasF32, {rest(), inverse, quotient, scaled_top[1]});
  return low(is_double ? kVDivFixupF64 : kVDivFixupF32, {quotient, bottom, top});
}

Source square_root(LowBuilder& low, Source x) {
  const Source is_tiny = low(kVCmpGtF32, {bits_of(0x1p-96F), x});
  const Source scaled = low.select(is_tiny, false, low(kVMulF32, {bits_of(0x1p32F), x}), x);
  const Source estimate = low(kVSqrtF32, {scaled});
  Source root = estimate;
  for (const int step : {-1, 1}) {
    const Source neighbour = low.binary(kAddI, estimate, step);
    const Source rest = low(kResidualF32, {neighbour, estimate, scaled});
    root = low.select(low(step < 0 ? kVCmpGeF32 : kVCmpLtF32, {0, rest}), false, neighbour, root);
  }
  root = low.select(is_tiny, false, low(kVMulF32, {bits_of(0x1p-16F), root}), root);
  return low.select(low(kVCmpClassF32, {scaled, kOwnRoots}), false, scaled, root);
}

/// Goldschmidt's iteration, on the root and half its reciprocal.
Wide square_root(LowBuilder& low, const Wide& x) {
  const Source whole = low.pair(x);
  const Source is_tiny = low(kVCmpGtF64, {bits_of(0x1p-767), whole});
  const ir::Value scaled = low(kVLdexpF64, {whole, low.select(is_tiny, false, 256, 0)});
  const ir::Value estimate = low(kVRsqF64, {scaled});
  ir::Value root = low(kVMulF64, {scaled, estimate});
  ir::Value half = low(kVMulF64, {bits_of(0.5), estimate});
  const ir::Value error = low(kResidualF64, {half, root, bits_of(0.5)});
  root = low(kVFmaF64, {root, error, root});
  half = low(kVFmaF64, {half, error, half});
  for (int step = 0; step < 2; ++step) {
    root = low(kVFmaF64, {low(kResidualF64, {root, root, scaled}), half, root});
  }
  root = low(kVLdexpF64, {root, low.select(is_tiny, false, -128, 0)});
  return low.select(low(kVCmpClassF64, {scaled, kOwnRoots}), false, Wide(scaled), Wide(root));
}

Source round_to_bf16(LowBuilder& low, Source single) {
  constexpr uint32_t kQuietBit = 0x400000;
  const Source is_odd = low.binary(kAndI, low.binary(kShrUI, single, 16), 1);
  const Source rounded = low.binary(kAddI, low.binary(kAddI, single, 0x7fff), is_odd);
  const Source is_nan = low(kVCmpUF32, {single, single});
  return low.binary(kShrUI, low.select(is_nan, false, low.binary(kOrI, single, kQuietBit), rounded),
                    16);
}

// Of zero, the hardware counts -1 leading or trailing zeros.

Source count_bits(LowBuilder& low, ir::Opcode opcode, Source word, unsigned bits) {
  if (opcode == kCtpopI) return low(kVBcntU32B32, {word, 0});
  if (opcode == kCttzI) return low.binary(kMinUI, low(kVCtzI32B32, {word}), bits);
  return low.binary(kMinUI, low(kVClzI32U32, {low.binary(kShlI, word, 32 - bits)}), bits);
}

Source count_bits(LowBuilder& low, ir::Opcode opcode, const Wide& wide) {
  const Wide both = low.halves(wide);
  if (opcode == kCtpopI) return low(kVBcntU32B32, {both.high, low(kVBcntU32B32, {both.low, 0})});
  const bool is_leading = opcode == kCtlzI;
  const Source near =
      low(is_leading ? kVClzI32U32 : kVCtzI32B32, {is_leading ? both.high : both.low});
  const Source far = count_bits(low, opcode, is_leading ? both.low : both.high, 32);
  return low.binary(kMinUI, near, low.binary(kAddI, far, 32));
}

}  // namespace heddle::amdgpu
