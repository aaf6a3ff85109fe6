// Mixes two rows of pixels where they differ much, and finds the brightest.
#include <heddle/npu.h>

extern "C" void vector_blend(const uint8_t* in, uint8_t* out, int count) {
  npu::u8x64 brightest{};
  for (int i = 0; i < count % 15; ++i) {
    const npu::u8x64 upper = npu::load<64>(in + 64 * i);
    const npu::u8x64 lower = npu::load_unaligned<64>(in + 64 * i + 1001);
    const auto mixed = npu::widen<int16_t>(upper) * 3 + npu::widen<int16_t>(lower) * 2;
    const npu::u8x64 difference = npu::max(upper, lower) - npu::min(upper, lower);
    const npu::u8x64 pixels = difference > 40 ? npu::narrow<uint8_t>(mixed, 2) : upper;
    npu::store(out + 64 * i, pixels);
    brightest = npu::max(brightest, difference);
  }
  out[2047] = npu::reduce_max(brightest);
}
