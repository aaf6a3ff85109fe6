// CRC-32 from a table that is built while compiling.
#include <cstdint>

namespace {

struct Table {
  uint32_t entries[256];
};

constexpr Table make_table() {
  Table table{};
  for (uint32_t byte = 0; byte < 256; ++byte) {
    uint32_t value = byte;
    for (int bit = 0; bit < 8; ++bit) value = value & 1 ? 0xedb88320 ^ (value >> 1) : value >> 1;
    table.entries[byte] = value;
  }
  return table;
}

constexpr Table kTable = make_table();

}  // namespace

extern "C" void checksum(const uint8_t* in, uint32_t* out, int count) {
  uint32_t crc = ~0u;
  for (int i = 0; i < count; ++i) {
    crc = kTable.entries[(crc ^ in[i]) & 0xff] ^ (crc >> 8);
    out[i] = ~crc;
  }
}
