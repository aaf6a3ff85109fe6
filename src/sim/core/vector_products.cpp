#include <algorithm>
#include <cfloat>
#include <cmath>

#include "sim/core/vector_functions.h"

namespace heddle::sim::vectors {
namespace {

using machine::ProductShape;
using machine::Sums;
using enum machine::ControlFlag;

bool has(uint32_t word, uint32_t flag) { return (word & flag) != 0; }

/// The unit takes a subnormal number for zero.
float float_operand(int64_t bits) {
  const auto number = std::bit_cast<float>(static_cast<uint32_t>(bits));
  return std::abs(number) < FLT_MIN ? 0 : number;
}

/// The unit gives no subnormal number, no negative exact zero, and only one NaN.
uint32_t float_result(double number) {
  constexpr uint32_t kNan = 0x7f800001;
  if (std::isnan(number)) return kNan;
  if (number == 0) return 0;
  if (std::abs(number) < FLT_MIN) number = std::copysign(0.0, number);
  return std::bit_cast<uint32_t>(static_cast<float>(number));
}

unsigned sum_bits(Sums sums) { return sums == Sums::kInteger64 ? 64 : 32; }

void refuse(VectorCall& call, uint32_t control) {
  call.fail("the control word {:#x} names no simulated mode of this instruction", control);
}

/// With zeros in the upper half, if the operand is an x register.
Lanes factors(const Vector& operand, unsigned bits, bool is_signed) {
  Lanes lanes(operand, bits, is_signed);
  const unsigned count = 2 * machine::kVectorBytes * 8 / bits;
  std::fill(lanes.values.begin() + lanes.count, lanes.values.begin() + count, 0);
  std::fill(lanes.unset.begin() + lanes.count, lanes.unset.begin() + count, false);
  return lanes;
}

bool has_garbage(const Lanes& lanes) {
  return std::memchr(lanes.unset.data(), 1, lanes.count) != nullptr;
}

/// Calls `visit` with the lanes of the result, of a and of b, for each product of the mode.
void each_product(const ProductShape shape, auto visit) {
  for (size_t row = 0; row < shape.rows; ++row) {
    for (size_t step = 0; step < shape.depth; ++step) {
      const size_t a = row * shape.a.row + step * shape.a.step;
      const size_t b = row * shape.b.row + step * shape.b.step;
      for (size_t column = 0; column < shape.columns; ++column) {
        visit(row * shape.columns + column, a + column * shape.a.column,
              b + column * shape.b.column);
      }
    }
  }
}

/// The product of two bf16 numbers is exact.
uint32_t multiply_bfloats(int64_t a, int64_t b, int64_t sign) {
  const auto factor = [](int64_t bits) -> double { return float_operand(bits << 16); };
  return float_result(factor(a) * factor(b) * static_cast<double>(sign));
}

}  // namespace

void multiply(VectorCall& call) {
  const uint32_t control = call.control(call.c);
  const auto product = machine::find_product(control);
  if (!product) return refuse(call, control);
  const ProductShape& shape = shape_of(*product);
  const bool of_blocks = *product == machine::Product::kMatrixBlockFloat;
  if (has(call.immediate, kOfFloats) != (shape.sums == Sums::kFloat) ||
      has(call.immediate, kOfBlocks) != of_blocks) {
    return refuse(call, control);
  }
  const bool of_integers = shape.sums != Sums::kFloat || of_blocks;
  const int64_t sign =
      has(control, kNegateProduct) != has(call.immediate, kNegatesProduct) ? -1 : 1;
  const Lanes a = factors(call.a, shape.a_bits, has(control, kSignedA));
  const Lanes b = factors(call.b, shape.b_bits, has(control, kSignedB));
  Lanes sums(shape.rows * shape.columns);
  std::fill_n(sums.values.begin(), sums.count, 0);
  std::fill_n(sums.unset.begin(), sums.count, false);

  if (of_integers) {
    each_product(shape, [&](size_t sum, size_t left, size_t right) {
      sums.values[sum] += a.values[left] * b.values[right];
    });
    for (unsigned sum = 0; sum < sums.count; ++sum) sums.values[sum] *= sign;
  } else {
    each_product(shape, [&](size_t sum, size_t left, size_t right) {
      sums.values[sum] = multiply_bfloats(a.values[left], b.values[right], sign);
    });
  }
  if (has_garbage(a) || has_garbage(b)) {
    const auto hides = [&](const Lanes& lanes, size_t index) {
      return of_integers && !lanes.unset[index] && lanes.values[index] == 0;
    };
    each_product(shape, [&](size_t sum, size_t left, size_t right) {
      sums.unset[sum] |= (a.unset[left] && !hides(b, right)) || (b.unset[right] && !hides(a, left));
    });
  }
  sums.store(call.result, sum_bits(shape.sums));
}

void scale_blocks(VectorCall& call) {
  Lanes sums(call.a, 32, true);
  for (unsigned index = 0; index < sums.count; ++index) {
    const unsigned row = index / kBlockLanes;
    const unsigned column = index % kBlockLanes;
    const int exponent = call.b.bytes[row] + call.c.bytes[column] - 2 * kBlockBias;
    sums.values[index] =
        float_result(std::ldexp(static_cast<double>(sums.values[index]), exponent));
    sums.unset[index] |= (call.b.marks[row] | call.c.marks[column]) != 0;
  }
  sums.store(call.result, 32);
}

void accumulate(VectorCall& call) {
  const uint32_t control = call.control(call.c);
  const Sums sums = machine::sums_of(control);
  const bool of_floats = sums == Sums::kFloat;
  if (sums > Sums::kFloat || has(call.immediate, kOfFloats) != of_floats ||
      (of_floats && has(control, kShiftAccumulator))) {
    return refuse(call, control);
  }
  const uint32_t for_a = has(call.immediate, kAIsAccumulator) ? control : 0;
  const uint32_t for_b = has(call.immediate, kBIsAccumulator) ? control : 0;
  const bool negates_a = has(for_a, kNegateAccumulator) != has(call.immediate, kNegatesA);
  const bool negates_b = has(for_b, kNegateSecondAccumulator) != has(call.immediate, kNegatesB);
  const unsigned shift = has(for_a, kShiftAccumulator) ? 16 : 0;
  if (has(for_a, kZeroAccumulator)) {
    call.a.bytes = {};
    call.a.marks = {};
  }

  const auto add_lanes = [&]<typename Lane>(Lane, auto sum) {
    for (unsigned index = 0; index < machine::kAccumulatorBytes / sizeof(Lane); ++index) {
      const bool is_unset = (call.a.garbage<Lane>(index) | call.b.garbage<Lane>(index)) != 0;
      call.result.set<Lane>(index, sum(call.a.lane<Lane>(index), call.b.lane<Lane>(index)),
                            is_unset ? -1 : 0);
    }
  };
  const auto plain_sum = [&](auto a, auto b) {
    return (negates_a ? -a : a) + (negates_b ? -b : b);
  };
  const auto integer_sum = [&](auto a, auto b) { return plain_sum(a << shift, b); };
  if (sums == Sums::kInteger32) return add_lanes(uint32_t{}, integer_sum);
  if (sums == Sums::kInteger64) return add_lanes(uint64_t{}, integer_sum);
  add_lanes(uint32_t{}, [&](uint32_t a, uint32_t b) {
    return float_result(plain_sum(float_operand(a), float_operand(b)));
  });
}

}  // namespace heddle::sim::vectors
