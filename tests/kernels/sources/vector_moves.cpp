// Copies and fills that are aligned for vectors, of sizes that are not.
#include <stdint.h>
#include <string.h>

extern "C" void vector_moves(const uint8_t* in, uint8_t* out, int count) {
  alignas(64) uint8_t first[700];
  alignas(64) uint8_t second[700];
  memset(first, count + 1, sizeof first);
  for (int i = 0; i < count; ++i) first[in[i] * 2] = in[i + 1];
  memcpy(second, first, sizeof second);
  memset(second + 128, in[0], 130);
  second[count] ^= 0x55;
  memcpy(first + 64, second, 200);
  for (int i = 0; i < 700; ++i) out[i] = first[i] + 3 * second[699 - i];
}
