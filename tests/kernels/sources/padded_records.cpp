// Structs with padding and bit-fields, filled in member by member and then copied whole.
#include <cstdint>
#include <cstring>

namespace {

struct Flags {
  uint32_t kind : 3;
  uint32_t level : 7;
  int32_t offset : 9;
  uint32_t is_seen : 1;
};

struct Sample {
  uint8_t channel;
  int32_t value;
  uint16_t weight;
};

}  // namespace

extern "C" void padded_records(const uint8_t* in, int32_t* out, int count) {
  Flags flags[8];
  for (int i = 0; i < 8; ++i) {
    flags[i].kind = in[i];
    flags[i].level = in[i + 8];
    flags[i].offset = in[i + 16] * 3;
  }
  for (int i = 0; i < count; ++i) {
    Flags chosen = flags[in[i] % 8];
    chosen.level += 5;
    chosen.is_seen = 1;
    Sample sample;
    sample.channel = chosen.kind + chosen.is_seen;
    sample.value = chosen.level * chosen.offset;
    sample.weight = in[i];
    std::memcpy(out + 3 * i, &sample, sizeof sample);
  }
  // The host's compiler may leave anything in the padding.
  for (int i = 0; i < count; ++i) {
    out[3 * i] &= 0xff;
    out[3 * i + 2] &= 0xffff;
  }
}
