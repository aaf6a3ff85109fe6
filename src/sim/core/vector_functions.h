// The few functions of which all vector instructions are made. They know nothing of time.
//
// The meanings are from the intrinsics and selection patterns of Xilinx/llvm-aie and from
// Xilinx/aie_api. Where those are silent on a corner, it is as FIM43-Redeye/xdna-emu measured it on
// the previous generation.
#pragma once

#include "sim/core/vector.h"

namespace heddle::sim::vectors {

// Lane by lane. The immediate is the bytes in a lane. A mask has one bit for each lane.

void add(VectorCall& call);
void subtract(VectorCall& call);
void bitwise_and(VectorCall& call);
void bitwise_or(VectorCall& call);
void invert(VectorCall& call);
/// Masks. The lanes are signed if c is not zero.
void less(VectorCall& call);
void at_least(VectorCall& call);
/// Masks. A NaN compares false, and -0 is below +0.
void less_bfloat(VectorCall& call);
void at_least_bfloat(VectorCall& call);
/// b where the mask c has a one, else a.
void select(VectorCall& call);

// Between lanes. The immediate is the bytes in a lane, and an index wraps.

/// a's lane c, in every lane.
void broadcast(VectorCall& call);
/// a's lane c, with its sign if b is not zero.
void extract(VectorCall& call);
/// a, with b in lane c.
void insert(VectorCall& call);
/// a moves by one lane, to make room for b at that end.
void push_low(VectorCall& call);
void push_high(VectorCall& call);
/// Of a and then b: all; the bytes from c on; the machine::Shuffle c.
void concatenate(VectorCall& call);
void shift(VectorCall& call);
void shuffle(VectorCall& call);
/// The exponents a and b follow their blocks. A block that is made of several has none.
void shuffle_exponents(VectorCall& call);

// Conversions of a. b and c are control registers, joined where there are several.

constexpr uint32_t join(uint32_t first, uint32_t second, uint32_t third) {
  return first | second << 8 | third << 16;
}

/// b joins the sign, crsat and the shift; c joins the size or mode, and crrnd.
void upshift(VectorCall& call);
void shift_round(VectorCall& call);
void unpack(VectorCall& call);
void pack(VectorCall& call);
void bfloat_to_float(VectorCall& call);
/// b is crrnd.
void float_to_bfloat(VectorCall& call);
void block_mantissas(VectorCall& call);
void block_exponents(VectorCall& call);
/// b is the binary point.
void floor_bfloat(VectorCall& call);

// The multiplier and the accumulator's adder. c is the control word, and the immediate has these.

enum ProductTrait : uint32_t {
  kOfFloats = 1 << 0,
  kOfBlocks = 1 << 1,
  /// The instruction negates the product, or the operand a or b of a sum.
  kNegatesProduct = 1 << 2,
  kNegatesA = 1 << 3,
  kNegatesB = 1 << 4,
  /// The operand is an accumulator register, so the control word's flags apply to it.
  kAIsAccumulator = 1 << 5,
  kBIsAccumulator = 1 << 6,
};

/// Of blocks, it gives the integer sums of the mantissas' products.
void multiply(VectorCall& call);
/// Makes floats of those sums, a, with the exponents b of the rows and c of the columns.
void scale_blocks(VectorCall& call);
void accumulate(VectorCall& call);

/// A block's value is its mantissa times two to the power of its exponent less this.
constexpr int kBlockBias = 127 + 6;
constexpr unsigned kBlockLanes = 8;

}  // namespace heddle::sim::vectors
