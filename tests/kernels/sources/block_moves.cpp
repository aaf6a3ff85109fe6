// Copies and fills at every alignment, and a word read from an odd address.
#include <cstdint>
#include <cstring>

extern "C" void block_moves(const uint8_t* in, uint8_t* out, int count) {
  for (int i = 0; i < count; ++i) {
    const uint8_t* choice = in + 4 * i;
    uint8_t* area = out + 32 * i;
    std::memset(area + choice[0] % 8, choice[1], choice[2] % 24);
    std::memcpy(area + choice[1] % 8, in + choice[2], choice[3] % 16);
    std::memmove(area + choice[2] % 8, area + choice[3] % 8, choice[0] % 20);
    uint32_t word;
    std::memcpy(&word, in + i, sizeof word);
    std::memcpy(area + 27, &word, sizeof word);
  }
}
