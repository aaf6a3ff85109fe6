// The compiler's vector types, and <heddle/npu.h>.
#include <heddle/npu.h>
#include <string.h>

#include <initializer_list>

#include "case.h"

namespace {

using Ints = int32_t __attribute__((vector_size(16)));
using Words = uint32_t __attribute__((vector_size(16)));
using Shorts = int16_t __attribute__((vector_size(8)));
using Octets = uint8_t __attribute__((vector_size(16)));
using Floats = float __attribute__((vector_size(16)));

template <typename V>
V from(const uint32_t* in) {
  V value;
  memcpy(static_cast<void*>(&value), in, sizeof value);
  return value;
}

template <typename V>
[[gnu::noinline]] void log_vector(Log* log, V value) {
  unsigned char bytes[sizeof value];
  memcpy(bytes, &value, sizeof value);
  uint32_t hash = 0;
  for (const unsigned char byte : bytes) hash = hash * 257 + byte;
  LOG(hash);
}

#define LOG_VECTOR(...) log_vector(log, __VA_ARGS__)

constexpr Ints kRamp = {0, 1, 2, 3};
const Shorts kTable[2] = {{1, -2, 3, -4}, {5, 6}};

struct Pair {
  Words first;
  Words second;
};

Pair turned(Pair pair) { return {pair.second, pair.first + pair.second}; }

}  // namespace

CASE(vector_operators) {
  const Words a = from<Words>(in);
  Words b = from<Words>(in + 4);
  LOG_VECTOR(a + b * 3 - (a ^ ~b) + (-a & (b | 5)));
  LOG_VECTOR((a << 3) + (a >> (b & 31)) + (Words)((Ints)a >> 7));
  LOG_VECTOR(a / (b >> 20 | 1) + (Words)((Ints)a % 7));
  b += a;
  b <<= in[9] % 32;
  LOG_VECTOR(b * in[8]);
}

CASE(vector_conditions) {
  const Ints a = from<Ints>(in) >> 30;
  const Ints b = from<Ints>(in + 4) >> 30;
  LOG_VECTOR((a < b) + 2 * ((Words)a < (Words)b) + 4 * (a == b));
  LOG_VECTOR((a && b) + 2 * (a || b) + 4 * !a);
  LOG_VECTOR(a >= b ? a : kRamp);
  LOG_VECTOR(a ? 5 : b);
  LOG_VECTOR(in[8] & 1 ? a : b);
}

CASE(vector_lanes) {
  Words a = {in[0], 7, in[1]};
  a[3] = a[0] + 1;
  a[in[2] % 4] ^= 9;
  LOG_VECTOR(a);
  LOG((a + a)[in[3] % 4] + kRamp[in[4] % 4] + kTable[in[5] % 2][1]);
  const Words b = from<Words>(in + 8);
  LOG_VECTOR(__builtin_shufflevector(a, b, 7, 0, 2, 5));
  LOG_VECTOR(__builtin_shufflevector(a, a, 3, 1));
  LOG_VECTOR((Octets)a + (Octets)b);
  const Shorts cut = __builtin_convertvector(b, Shorts);
  LOG((uint64_t)cut);
  LOG_VECTOR(__builtin_convertvector(cut, Ints) +
             __builtin_convertvector((Shorts)uint64_t{in[0]}, Ints));
}

CASE(vectors_in_objects) {
  Pair pair = {from<Words>(in), {}};
  for (uint32_t i = 0; i < in[4] % 7; ++i) pair = turned(pair);
  Words several[3] = {pair.first};
  several[in[5] % 3] += pair.second + 1;
  for (const Words& each : several) LOG_VECTOR(each);
}

CASE(npu_lanes) {
  const auto a = from<npu::i16x32>(in);
  const auto b = npu::load_unaligned<32>(reinterpret_cast<const uint8_t*>(in) + 65);
  const auto wide = npu::widen<int16_t>(b);
  LOG_VECTOR(npu::select(b > 100, npu::min(a, wide), npu::max(npu::abs(a), wide)));
  LOG_VECTOR(npu::narrow<int8_t>(a, in[40] % 10));
  LOG_VECTOR(npu::saturate<uint8_t>(a >> 6));
  LOG(npu::reduce_add(a) + npu::reduce_min(a) * 3 + npu::reduce_max(b) * 5);
}

CASE(npu_shuffles) {
  const auto a = from<npu::vector<uint8_t, 32>>(in);
  const auto b = from<npu::vector<uint8_t, 32>>(in + 8);
  LOG_VECTOR(npu::concat(a, b) - npu::interleave(a, b));
  LOG_VECTOR(npu::slice<3, 8, 4>(npu::transpose<4>(a)));
}

CASE(npu_products) {
  const auto a = from<npu::i8x64>(in);
  const auto b = from<npu::i8x64>(in + 16);
  const npu::accumulator<int8_t, 64> sums =
      npu::mma(a, b, npu::broadcast<64>(int32_t(in[40] >> 8)));
  LOG_VECTOR(npu::multiply_add(a, b, sums));
  LOG_VECTOR(npu::mma<2, 4, 8>(npu::slice<0, 8>(a), npu::slice<8, 32>(b), npu::i32x16{}));
}

CASE(float_vectors) {
  const Floats a = __builtin_convertvector(from<Ints>(in), Floats) / 1000.0f;
  const Floats b = __builtin_convertvector(from<Words>(in + 4) >> 12, Floats);
  LOG_VECTOR(a < b ? a * b - 1 : -a);
  LOG_VECTOR(__builtin_convertvector(a, Ints));

  const auto x = npu::convert<npu::bf16>(npu::convert<float>(from<npu::vector<int16_t, 64>>(in)));
  auto y = npu::convert<npu::bf16>(from<npu::i8x64>(in + 32));
  y *= npu::broadcast<64>(npu::bf16(0.3f));
  LOG_VECTOR(npu::select(x < y, x + y, npu::max(-x, y)));
  const auto sums = npu::mma(x, y, npu::accumulator<npu::bf16, 64>{});
  LOG_VECTOR(sums);
  LOG(__builtin_bit_cast(uint32_t, npu::reduce_add(sums) + float(x[1] * y[2])));
}

// What g++ lacks is written out for it.
CASE(clang_vectors) {
  const Ints a = from<Ints>(in);
  const Ints b = from<Ints>(in + 4);
#ifdef __clang__
  using Named = int32_t __attribute__((ext_vector_type(4)));
  Named named = (Named)a;
  named.y = named.w;
  LOG_VECTOR((Ints)((Named)b ? named.wzyx : (Named)3));
  LOG_VECTOR(__builtin_elementwise_add_sat(a, b));
  LOG_VECTOR(__builtin_elementwise_sub_sat(a, b));
  LOG_VECTOR(__builtin_elementwise_add_sat((Words)a, (Words)b));
  LOG_VECTOR(__builtin_elementwise_sub_sat((Words)a, (Words)b));
  LOG(__builtin_reduce_xor(a) + int64_t{__builtin_reduce_and(b)});
#else
  LOG_VECTOR(b < 0 ? Ints{a[3], a[2], a[3], a[0]} : 3);
  for (const bool is_signed : {true, false}) {
    for (const int sign : {1, -1}) {
      Words result;
      for (int i = 0; i < 4; ++i) {
        const auto widen = [&](int32_t x) { return is_signed ? int64_t{x} : int64_t{uint32_t(x)}; };
        const int64_t least = is_signed ? INT32_MIN : 0;
        const int64_t exact = widen(a[i]) + sign * widen(b[i]);
        result[i] = exact < least ? least : exact > least + UINT32_MAX ? least + UINT32_MAX : exact;
      }
      LOG_VECTOR(result);
    }
  }
  LOG((a[0] ^ a[1] ^ a[2] ^ a[3]) + int64_t{b[0] & b[1] & b[2] & b[3]});
#endif
}
