// Blocked i8 matrix products, brought back to i8.
#include <heddle/npu.h>

extern "C" void vector_blocks(const int8_t* in, int8_t* out, int count) {
  for (int block = 0; block < count % 9; ++block) {
    npu::accumulator<int8_t, 64> sums{};
    for (int k = 0; k < 4; ++k) {
      sums =
          npu::mma(npu::load<64>(in + 64 * (block + k)), npu::load<64>(in + 1024 + 64 * k), sums);
    }
    npu::store(out + 64 * block, npu::narrow<int8_t>(sums, 8));
  }
}
