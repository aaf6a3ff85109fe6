// Quotients and remainders of both signs and several widths, by variables and by constants.
#include <cstdint>

extern "C" void division(const int32_t* in, int32_t* out, int count) {
  for (int i = 0; i < count; ++i) {
    const int32_t a = in[2 * i];
    const int32_t b = (in[2 * i + 1] >> (i % 31)) | 2;
    const int64_t wide = int64_t{a} * in[i];
    *out++ = a / b;
    *out++ = a % b;
    *out++ = static_cast<uint32_t>(a) / b ^ static_cast<uint32_t>(a) % b;
    *out++ = (a / 7) ^ (a % 16) ^ (a / -4) ^ static_cast<uint32_t>(a) / 10;
    *out++ = static_cast<int32_t>(wide / b ^ wide % b ^ (wide / b) >> 32);
  }
}
