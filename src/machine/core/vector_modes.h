// A vector instruction takes much of its meaning from registers: how to round, which permutation to
// make, what shape to multiply. These are the values, for the compiler and the simulator alike.
//
// Lane 0 is the lowest, and lies first in memory. The facts are from aie2p_defines.h,
// aie2p_enums.h, aie2p_vmult.h and AIE2PInstrPatterns.td in Xilinx/llvm-aie (Apache-2.0 WITH
// LLVM-exception), and from Xilinx/aie_api (MIT).
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace heddle::machine {

constexpr unsigned kVectorBytes = 64;
constexpr unsigned kAccumulatorBytes = 256;

/// crrnd, for vsrs and for vconv to bf16 and bfp16.
enum class Rounding : uint8_t {
  kDown = 0,
  kUp = 1,
  kTowardZero = 2,
  kAwayFromZero = 3,
  kNearestTiesDown = 8,
  kNearestTiesUp = 9,
  kNearestTiesTowardZero = 10,
  kNearestTiesAway = 11,
  kNearestEven = 12,
  kNearestOdd = 13,
};

/// crsat, for vsrs, vups and vpack. kSymmetric stops a signed result one above its lowest value.
enum class Saturation : uint8_t { kWrap = 0, kSaturate = 1, kSymmetric = 3 };

/// crupsmode and crsrsmode: the width of the accumulator's lanes.
enum class AccumulatorLanes : uint8_t { k32Bits = 0, k64Bits = 1 };

/// crpacksize and crunpacksize: the width of the narrower lanes.
enum class PackedLanes : uint8_t { k4Bits = 0, k8Bits = 1 };

/// vshuffle's modes. kT16Of4x8 transposes row-major 4x8 matrices of 16-bit elements. A mode that
/// ends in Low or High sees both sources as one matrix, and gives that half of its transpose. The
/// others see only the first source, as one or more matrices. kFlip8Of4 reverses each four bytes.
enum class Shuffle : uint8_t {
#define HEDDLE_SHUFFLE(name, ...) name,
#include "machine/core/shuffles.inc"
#undef HEDDLE_SHUFFLE
  kEnd
};

/// For each byte of the result, which it is of the first source's 64 and then the second's.
using ShufflePattern = std::array<uint8_t, kVectorBytes>;

const ShufflePattern& pattern_of(Shuffle mode);

/// What vmul, vmac and their kin compute. The numbers are the bits of a and of b.
enum class Product : uint8_t {
#define HEDDLE_PRODUCT(name, ...) name,
#include "machine/core/products.inc"
#undef HEDDLE_PRODUCT
};

/// Bits 1 and 2 of a control word. They are all that vadd, vsub and vneg need of a Product.
enum class Sums : uint8_t { kInteger32 = 0, kInteger64 = 1, kFloat = 2 };

/// Lane `row * columns + column` of the result sums `depth` products. The factor for step k of
/// that is the operand's lane `row * strides.row + column * strides.column + k * strides.step`.
/// An x register stands for a y register whose upper half is zero.
struct ProductShape {
  struct Strides {
    uint8_t row;
    uint8_t column;
    uint8_t step;
  };

  /// The vendor's intrinsic.
  std::string_view name;
  Sums sums;
  /// Bits 3 and 4, and 5 to 7, of the control word.
  uint8_t precision;
  uint8_t variant;
  uint8_t a_bits;
  uint8_t b_bits;
  uint8_t rows;
  uint8_t depth;
  uint8_t columns;
  Strides a;
  Strides b;
};

const ProductShape& shape_of(Product product);

/// The other bits of a control word. The accumulator is the first that an instruction reads.
enum ControlFlag : uint32_t {
  kZeroAccumulator = 1 << 0,
  kSignedB = 1 << 8,
  kSignedA = 1 << 9,
  /// Left by 16 bits, so that a wide product can be summed from narrow ones.
  kShiftAccumulator = 1 << 10,
  kNegateProduct = 1 << 11,
  kNegateAccumulator = 1 << 12,
  kNegateSecondAccumulator = 1 << 13,
};

/// For the last operand of an accumulator instruction. `flags` are ControlFlags.
uint32_t control_word(Product product, uint32_t flags = 0);

constexpr Sums sums_of(uint32_t control) { return static_cast<Sums>(control >> 1 & 3); }

/// None for a sparse or complex mode, or one that is not tabled.
std::optional<Product> find_product(uint32_t control);

}  // namespace heddle::machine
