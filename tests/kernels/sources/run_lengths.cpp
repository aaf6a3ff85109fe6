// Byte stores at places that the data decides, with break and continue.
#include <cstdint>

extern "C" void run_lengths(const uint8_t* in, uint8_t* out, int count) {
  const uint8_t* const end = in + 4 * count;
  while (in < end) {
    const uint8_t symbol = *in++ & 3;
    if (symbol == 3) continue;
    uint8_t length = 1;
    for (; in != end; ++in, ++length) {
      if ((*in & 3) != symbol || length == 3) break;
    }
    *out++ = 'a' + symbol;
    if (length > 1) *out++ = '0' + length;
  }
}
