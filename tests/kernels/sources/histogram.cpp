// Stores that later loads depend on.
#include <cstdint>

extern "C" void histogram(const uint8_t* in, uint16_t* out, int count) {
  uint16_t bins[16] = {};
  for (int i = 0; i < 8 * count; ++i) ++bins[in[i] >> 4];
  uint16_t total = 0;
  for (const uint16_t bin : bins) *out++ = total += bin;
}
