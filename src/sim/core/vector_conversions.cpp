#include <algorithm>
#include <cmath>
#include <optional>

#include "sim/core/vector_functions.h"

namespace heddle::sim::vectors {
namespace {

using machine::Rounding;
using machine::Saturation;

constexpr uint32_t kFloatSign = 0x80000000;
constexpr uint32_t kFloatInfinity = 0x7f800000;
constexpr unsigned kFractionBits = 23;

/// Undoes `join`.
uint8_t joined(uint32_t word, unsigned index) { return word >> 8 * index; }

Rounding rounding_of(VectorCall& call, uint8_t code) {
  const auto rounding = static_cast<Rounding>(code);
  if (rounding > Rounding::kNearestOdd ||
      (rounding > Rounding::kAwayFromZero && rounding < Rounding::kNearestTiesDown)) {
    call.fail("crrnd holds {}, which is no rounding mode", code);
  }
  return rounding;
}

/// `value` over two to the power of `shift`, which is below 64.
int64_t divide(int64_t value, unsigned shift, Rounding rounding) {
  const int64_t below = value >> shift;
  const uint64_t rest = value & low_mask(shift);
  if (rest == 0) return below;
  const uint64_t half = uint64_t{1} << (shift - 1);
  if (rounding >= Rounding::kNearestTiesDown && rest != half) return below + (rest > half);
  switch (rounding) {
    case Rounding::kUp:
    case Rounding::kNearestTiesUp: return below + 1;
    case Rounding::kTowardZero:
    case Rounding::kNearestTiesTowardZero: return below + (value < 0);
    case Rounding::kAwayFromZero:
    case Rounding::kNearestTiesAway: return below + (value > 0);
    case Rounding::kNearestEven: return below + (below & 1);
    case Rounding::kNearestOdd: return below | 1;
    default: return below;
  }
}

/// What crsat makes of a number that is too large for its lane.
class Limits {
 public:
  Limits(VectorCall& call, unsigned bits, bool is_signed) {
    const uint8_t code = joined(call.control(call.b), 1);
    const auto saturation = static_cast<Saturation>(code);
    wraps_ = saturation == Saturation::kWrap;
    if (!wraps_ && saturation != Saturation::kSaturate && saturation != Saturation::kSymmetric) {
      call.fail("crsat holds {}, which is no saturation mode", code);
    }
    highest_ = static_cast<int64_t>(low_mask(is_signed ? bits - 1 : bits));
    if (is_signed) lowest_ = saturation == Saturation::kSymmetric ? -highest_ : -highest_ - 1;
  }

  /// `value` times two to the power of `shift`.
  int64_t fit(int64_t value, unsigned shift = 0) const {
    const int64_t shifted = value << shift;
    if (wraps_) return shifted;
    if (shifted >> shift != value) return value < 0 ? lowest_ : highest_;
    return std::clamp(shifted, lowest_, highest_);
  }

 private:
  bool wraps_;
  int64_t lowest_ = 0;
  int64_t highest_;
};

bool is_signed(VectorCall& call) { return joined(call.control(call.b), 0) != 0; }
unsigned shift_count(VectorCall& call) { return joined(call.control(call.b), 2); }

unsigned accumulator_bits(VectorCall& call) {
  const auto lanes = static_cast<machine::AccumulatorLanes>(joined(call.control(call.c), 0));
  return lanes == machine::AccumulatorLanes::k32Bits ? 32 : 64;
}

unsigned packed_bits(VectorCall& call) {
  const auto lanes = static_cast<machine::PackedLanes>(joined(call.control(call.c), 0));
  return lanes == machine::PackedLanes::k4Bits ? 4 : 8;
}

void transform(Lanes& lanes, auto function) {
  for (int64_t& value : std::span(lanes.values).first(lanes.count)) value = function(value);
}

/// Eight floats that share the exponent of the largest.
struct Block {
  int exponent = 0;
  std::array<int64_t, kBlockLanes> mantissas{};
};

/// None if a float is unset or not finite.
std::optional<Block> to_block(const Lanes& floats, unsigned first, Rounding rounding) {
  const auto exponent_of = [&](unsigned lane) {
    return static_cast<int>((floats.values[first + lane] & kFloatInfinity) >> kFractionBits);
  };
  Block block;
  for (unsigned lane = 0; lane < kBlockLanes; ++lane) {
    if (floats.unset[first + lane]) return std::nullopt;
    block.exponent = std::max(block.exponent, exponent_of(lane));
  }
  // A mantissa that rounds up to 128 moves the whole block to the next exponent.
  for (; block.exponent < 255; ++block.exponent) {
    for (unsigned lane = 0; lane < kBlockLanes; ++lane) {
      const int64_t bits = floats.values[first + lane];
      const int64_t size =
          exponent_of(lane) == 0 ? 0 : (bits & low_mask(kFractionBits)) | 1 << kFractionBits;
      const int shift = block.exponent - kBlockBias - (exponent_of(lane) - 127 - kFractionBits);
      block.mantissas[lane] =
          divide(bits >= kFloatSign ? -size : size, std::min(shift, 63), rounding);
    }
    if (std::ranges::max(block.mantissas) <= INT8_MAX) return block;
  }
  return std::nullopt;
}

void each_block(VectorCall& call, auto visit) {
  const Lanes floats(call.a, 32, false);
  const Rounding rounding = rounding_of(call, call.control(call.b));
  for (unsigned index = 0; index < floats.count / kBlockLanes; ++index) {
    const auto block = to_block(floats, index * kBlockLanes, rounding);
    visit(index, block.value_or(Block{}), block ? 0 : UINT8_MAX);
  }
}

}  // namespace

void upshift(VectorCall& call) {
  const unsigned bits = accumulator_bits(call);
  const unsigned shift = shift_count(call);
  const Limits limits(call, bits, true);
  Lanes lanes(call.a, bits * call.a.size / call.result.size, is_signed(call));
  transform(lanes, [&](int64_t value) { return limits.fit(value, shift); });
  lanes.store(call.result, bits);
}

void shift_round(VectorCall& call) {
  // The shifter starts this far to the left, so the highest counts shift that way.
  constexpr unsigned kLeftShifts = 4;
  constexpr unsigned kCounts = 64;
  const unsigned bits = accumulator_bits(call) * call.result.size / call.a.size;
  const unsigned shift = shift_count(call);
  const Rounding rounding = rounding_of(call, joined(call.control(call.c), 1));
  const Limits limits(call, bits, is_signed(call));
  Lanes lanes(call.a, accumulator_bits(call), true);
  transform(lanes, [&](int64_t value) {
    return shift < kCounts - kLeftShifts ? limits.fit(divide(value, shift, rounding))
                                         : limits.fit(value, kCounts - shift);
  });
  lanes.store(call.result, bits);
}

void unpack(VectorCall& call) {
  const unsigned bits = packed_bits(call);
  Lanes(call.a, bits, is_signed(call)).store(call.result, 2 * bits);
}

void pack(VectorCall& call) {
  const unsigned bits = packed_bits(call);
  const Limits limits(call, bits, is_signed(call));
  Lanes lanes(call.a, 2 * bits, is_signed(call));
  transform(lanes, [&](int64_t value) { return limits.fit(value); });
  lanes.store(call.result, bits);
}

void bfloat_to_float(VectorCall& call) {
  for (unsigned index = 0; index < call.a.size / 2; ++index) {
    call.result.set(index, uint32_t{call.a.lane<uint16_t>(index)} << 16,
                    uint32_t{call.a.garbage<uint16_t>(index)} << 16);
  }
}

void float_to_bfloat(VectorCall& call) {
  const Rounding rounding = rounding_of(call, call.control(call.b));
  Lanes lanes(call.a, 32, false);
  transform(lanes, [&](int64_t bits) {
    const int64_t sign = (bits & kFloatSign) >> 16;
    const int64_t size = bits & ~kFloatSign;
    // A NaN must not be cut down to an infinity.
    if (size > kFloatInfinity)
      return sign | std::max<int64_t>(size >> 16, (kFloatInfinity >> 16) + 1);
    return sign | std::abs(divide(sign != 0 ? -size : size, 16, rounding));
  });
  lanes.store(call.result, 16);
}

void block_mantissas(VectorCall& call) {
  each_block(call, [&](unsigned index, const Block& block, uint8_t garbage) {
    for (unsigned lane = 0; lane < kBlockLanes; ++lane) {
      call.result.set<uint8_t>(index * kBlockLanes + lane, block.mantissas[lane], garbage);
    }
  });
}

void block_exponents(VectorCall& call) {
  each_block(call, [&](unsigned index, const Block& block, uint8_t garbage) {
    call.result.set<uint8_t>(index, block.exponent, garbage);
  });
}

void floor_bfloat(VectorCall& call) {
  const auto point = static_cast<int>(sign_extend(call.control(call.b), 6));
  Lanes lanes(call.a, 16, false);
  for (unsigned index = 0; index < lanes.count; ++index) {
    const double number = std::bit_cast<float>(static_cast<uint32_t>(lanes.values[index] << 16));
    lanes.unset[index] |= std::isnan(number);
    const double whole = std::isnan(number) ? 0 : std::floor(std::ldexp(number, point));
    lanes.values[index] = static_cast<int64_t>(std::clamp<double>(whole, INT32_MIN, INT32_MAX));
  }
  lanes.store(call.result, 32);
}

}  // namespace heddle::sim::vectors
