#include "../reference.h"

int main() {
  constexpr int kChannels = 4;
  constexpr int kSamples = 2048;
  constexpr int kTaps = 32;
  constexpr int kShift = 12;
  static int16_t samples[kChannels][kSamples];
  static int16_t taps[kTaps];
  static int16_t filtered[kChannels][kSamples];
  Noise noise;
  for (int16_t& tap : taps) tap = static_cast<int16_t>(noise.next(1024));
  for (int channel = 0; channel < kChannels; ++channel) {
    for (int n = 0; n < kSamples; ++n) {
      samples[channel][n] = static_cast<int16_t>(noise.next(32768));
      int sum = 1 << (kShift - 1);
      for (int tap = 0; tap < kTaps && tap <= n; ++tap)
        sum += taps[tap] * samples[channel][n - tap];
      sum >>= kShift;
      filtered[channel][n] = static_cast<int16_t>(sum < -32768  ? -32768
                                                  : sum > 32767 ? 32767
                                                                : sum);
    }
  }
  save("samples.bin", samples);
  save("taps.bin", taps);
  save("expected.bin", filtered);
}
