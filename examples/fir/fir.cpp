// The worker of the FIR filter: one call filters a block of one channel.
#include <heddle/npu.h>

namespace {

constexpr int kTaps = 32;
constexpr int kBlock = 256;
constexpr int kLanes = 32;

/// The end of the last block, then this one. Each tile has its own, and it starts as zeros.
alignas(64) int16_t window[kTaps + kBlock];

}  // namespace

extern "C" void fir(const int16_t* samples, const int16_t* taps, int shift, int16_t* filtered) {
  __builtin_memcpy(window, window + kBlock, kTaps * sizeof(int16_t));
  __builtin_memcpy(window + kTaps, samples, kBlock * sizeof(int16_t));
  for (int first = 0; first < kBlock; first += kLanes) {
    npu::accumulator<int16_t, kLanes> sums{};
    for (int tap = 0; tap < kTaps; ++tap) {
      const auto earlier = npu::load_unaligned<kLanes>(window + kTaps + first - tap);
      sums = npu::multiply_add(earlier, npu::broadcast<kLanes>(taps[tap]), sums);
    }
    npu::store(filtered + first, npu::narrow<int16_t>(sums, shift));
  }
}
