// Promotions, wrap-around and comparisons below 32 bits.
#include <cstdint>

extern "C" void narrow_integers(const uint8_t* in, int16_t* out, int count) {
  uint8_t wrapping = 250;
  int16_t total = 0;
  for (uint8_t i = 0; i < static_cast<uint8_t>(count); ++i) {
    const int8_t as_signed = in[i];
    const uint8_t as_unsigned = in[i + 1];
    wrapping += as_unsigned;
    total += as_signed * as_unsigned;
    const bool negative = as_signed < 0;
    *out++ = total;
    *out++ = (as_signed < as_unsigned) + 2 * (wrapping > as_unsigned) + 4 * negative;
    *out++ = static_cast<uint16_t>(total) >> (i & 15) ^ as_signed >> (i & 7);
  }
}
