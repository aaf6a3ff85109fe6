// Kinds of fault that Loom's compiler met on its way to Doom. Its fourth, routing, is the
// planner's.
#include "case.h"

namespace {

template <typename Left, typename Right>
[[gnu::noinline]] int relations(Left left, Right right) {
  return (left < right) | (left == right) << 1 | (left >= right) << 2;
}

/// The callee sees an address into the middle of a buffer, and two that may be the same.
[[gnu::noinline]] void accumulate(uint8_t* to, const uint8_t* from, int count) {
  for (int i = 0; i < count; ++i) to[i] += from[i];
}

void swap_and_add(uint32_t* a, uint32_t* b) {
  const uint32_t held = *a;
  *a = *b + 1;
  *b += held;
}

}  // namespace

// A narrow value in a register may have anything above it.
CASE(narrow_comparisons) {
  for (int i = 0; i < 16; ++i) {
    const uint32_t x = in[i] | 0x80 << i % 2 * 8;
    const uint32_t y = (in[i + 16] & 0xffff0000) | ((x + i % 3) & 0xffff);
    LOG(int8_t(x) < int8_t(y)), LOG(uint8_t(x + 0x80) > uint8_t(y)), LOG(int16_t(x) == int16_t(y));
    LOG(relations(int8_t(x), uint8_t(y))), LOG(relations(uint16_t(x * 3), int16_t(y)));
  }
}

// What one path knows of a value must not outlive the join.
CASE(ranges_across_joins) {
  int carried = 0;
  for (int i = 0; i < 24; ++i) {
    int x = static_cast<int>(in[i]) >> 20;
    if (x >= 0 && x < 256) {
      LOG(x / 4);
    } else if (in[i] & 1) {
      x &= 0x1ff;
    }
    LOG(x < 256), LOG(x / 4), LOG(x & 0xff), LOG(carried < 16), LOG(carried % 8);
    carried = i % 3 == 0 ? x : carried & 15;
  }
}

CASE(buffers_passed_to_helpers) {
  uint8_t bytes[24];
  for (int i = 0; i < 24; ++i) bytes[i] = in[i];
  const uint8_t before = bytes[9];
  accumulate(bytes + 5 + in[30] % 4, bytes + 4, 12);
  accumulate(bytes + 1, reinterpret_cast<const uint8_t*>(in) + 3, 7);
  LOG(bytes[9] - before);
  for (const uint8_t byte : bytes) LOG(byte);
  uint32_t words[2] = {in[31], in[32]};
  swap_and_add(&words[in[33] % 2], &words[in[34] % 2]);
  LOG(words[0]), LOG(words[1]);
}
