// A fixed-point filter with saturation, on half-words.
#include <cstdint>

namespace {

template <typename T, int Taps>
T convolve(const T* samples, const int8_t (&taps)[Taps]) {
  int32_t sum = 0;
  for (int k = 0; k < Taps; ++k) sum += samples[k] * taps[k];
  sum >>= 6;
  return sum > INT16_MAX ? INT16_MAX : sum < INT16_MIN ? INT16_MIN : sum;
}

}  // namespace

extern "C" void fir_filter(const int16_t* in, int16_t* out, int count) {
  static constexpr int8_t kTaps[] = {-7, 19, 64, 19, -7};
  for (int i = 0; i < count; ++i) out[i] = convolve(in + i, kTaps);
}
