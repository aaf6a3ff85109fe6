// More live values than there are registers, across a call with many arguments.
#include <cstdint>

namespace {

[[gnu::noinline]] uint32_t mix(uint32_t a, uint32_t b, uint32_t c, uint32_t d, uint32_t e,
                               uint32_t f, uint32_t g, uint32_t h, uint64_t i, uint32_t j) {
  return (a + b) * 3 ^ (c - d) ^ (e + f) * 5 ^ (g - h) ^ (i >> 13) ^ j;
}

}  // namespace

extern "C" void register_pressure(const uint32_t* in, uint32_t* out, int count) {
#define EACH(X) \
  X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15) X(16) X(17)
#define LOAD(n) uint32_t a##n = in[n], b##n = in[(n) + 18];
#define STEP(n) a##n += b##n ^ carry, b##n ^= a##n >> 3, carry += a##n;
#define STORE(n) out[n] = a##n, out[(n) + 18] = b##n;
  EACH(LOAD)
  for (int round = 0; round < count; ++round) {
    uint32_t carry = mix(a0, a1, a2, a3, b4, b5, b6, b7, uint64_t{a8} << 32 | b9, a17);
    EACH(STEP)
  }
  EACH(STORE)
}
