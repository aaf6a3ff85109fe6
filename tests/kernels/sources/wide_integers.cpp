// Every 64-bit operation that takes two registers.
#include <cstdint>

extern "C" void wide_integers(const uint64_t* in, uint64_t* out, int count) {
  for (int i = 0; i < count; ++i) {
    const uint64_t a = in[i];
    const uint64_t b = i % 3 == 0 ? a ^ (in[i + 1] >> 40) : in[i + 1];
    const unsigned amount = b & 63;
    const int64_t signed_a = a;
    *out++ = a * b + (a - b);
    *out++ = (a << amount) ^ (a >> amount) ^ (signed_a >> (63 - amount));
    *out++ = (a < b) | (signed_a <= static_cast<int64_t>(b)) << 1 | (a == b) << 2 | (a >> 37) << 3;
    *out++ = __builtin_clzll(a >> amount | 1) + 64 * __builtin_popcountll(a);
  }
}
