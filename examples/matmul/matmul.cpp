// The workers of the matrix product. Each call makes 16x64 sums over one half of the depth.
#include <heddle/npu.h>

namespace {

constexpr int kColumnBlocks = 8;
/// The elements of an 8x8 block. Each operand is a column-major matrix of such blocks.
constexpr int kBlock = 64;

using Sums = npu::accumulator<int8_t, kBlock>;

/// `out = start + a * b`, two blocks by two at a time, so that each load feeds two products.
template <typename Start>
[[gnu::always_inline]] inline void multiply(const int8_t* a, const int8_t* b, int steps,
                                            int32_t* out, Start start) {
  for (int column = 0; column < kColumnBlocks; column += 2) {
    const int first = 2 * column * kBlock;
    Sums upper_left = start(first);
    Sums lower_left = start(first + kBlock);
    Sums upper_right = start(first + 2 * kBlock);
    Sums lower_right = start(first + 3 * kBlock);
    for (int step = 0; step < steps; ++step) {
      const auto above = npu::load<kBlock>(a + 2 * step * kBlock);
      const auto below = npu::load<kBlock>(a + (2 * step + 1) * kBlock);
      const auto left = npu::load<kBlock>(b + (column * steps + step) * kBlock);
      const auto right = npu::load<kBlock>(b + ((column + 1) * steps + step) * kBlock);
      upper_left = npu::mma(above, left, upper_left);
      upper_right = npu::mma(above, right, upper_right);
      lower_left = npu::mma(below, left, lower_left);
      lower_right = npu::mma(below, right, lower_right);
    }
    npu::store(out + first, upper_left);
    npu::store(out + first + kBlock, lower_left);
    npu::store(out + first + 2 * kBlock, upper_right);
    npu::store(out + first + 3 * kBlock, lower_right);
  }
}

}  // namespace

extern "C" void first_half(const int8_t* a, const int8_t* b, int steps, int32_t* partial) {
  multiply(a, b, steps, partial, [](int) { return Sums{}; });
}

extern "C" void second_half(const int8_t* a, const int8_t* b, const int32_t* partial, int steps,
                            int32_t* c) {
  multiply(a, b, steps, c, [partial](int at) { return npu::load<kBlock>(partial + at); });
}
