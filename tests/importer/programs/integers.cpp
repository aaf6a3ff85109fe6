// Integer arithmetic, conversions and builtins at every width.
#include <initializer_list>

#include "case.h"

namespace {

uint64_t wide(const uint32_t* in) { return uint64_t{in[0]} << 32 | in[1]; }

template <typename T>
void operators(const uint32_t* in, Log* log) {
  const T a = static_cast<T>(wide(in));
  const T b = static_cast<T>(wide(in + 2));
  const T small_a = a / 4, small_b = b / 4;
  const int count = in[4] % 8;
  LOG(small_a + small_b), LOG(small_a - small_b), LOG(small_a % 1000 * (small_b % 1000));
  LOG(a / ((b | 2) & ~T(1))), LOG(a % ((b | 2) & ~T(1)));
  LOG(a & b), LOG(a | b), LOG(a ^ b), LOG(~a), LOG(-small_a), LOG(+a), LOG(!a);
  LOG(a << count), LOG(a >> count), LOG(a >> static_cast<uint64_t>(count));
  LOG(a < b), LOG(a <= b), LOG(a > b), LOG(a >= b), LOG(a == b), LOG(a != b);
  T c = small_a;
  LOG(c += small_b), LOG(c -= 3), LOG(c %= 77), LOG(c *= 5), LOG(c /= 3), LOG(c <<= 2);
  LOG(c >>= 1), LOG(c |= b), LOG(c ^= a), LOG(c &= 0x3f);
  LOG(c++), LOG(++c), LOG(c--), LOG(--c);
  LOG(static_cast<int8_t>(a)), LOG(static_cast<uint16_t>(a)), LOG(static_cast<int32_t>(a));
  LOG(static_cast<bool>(a));
}

template <typename A, typename B, typename Result>
void overflows(const uint32_t* in, Log* log) {
  for (int i = 0; i < 4; ++i) {
    const A a = static_cast<A>(static_cast<int64_t>(wide(in + i)) >> in[20 + i] % 64);
    const B b = static_cast<B>(static_cast<int64_t>(wide(in + 8 + i)) >> in[30 + i] % 64);
    Result result;
    LOG(__builtin_add_overflow(a, b, &result)), LOG(result);
    LOG(__builtin_sub_overflow(a, b, &result)), LOG(result);
    LOG(__builtin_mul_overflow(a, b, &result)), LOG(result);
  }
}

enum Plain { kRed, kGreen = 7, kBlue };
enum class Narrow : int8_t { kLow = -100, kHigh = 100 };

}  // namespace

CASE(width_8) { operators<int8_t>(in, log), operators<uint8_t>(in, log); }
CASE(width_16) { operators<int16_t>(in, log), operators<uint16_t>(in, log); }
CASE(width_32) { operators<int32_t>(in, log), operators<uint32_t>(in, log); }
CASE(width_64) { operators<int64_t>(in, log), operators<uint64_t>(in, log); }
CASE(characters) { operators<char>(in, log), operators<char16_t>(in, log); }

CASE(narrow_types_wrap) {
  int8_t tiny = 127;
  int16_t half = 32767;
  uint8_t byte = 0;
  LOG(++tiny), LOG(tiny--), LOG(tiny), LOG(half += 1 + in[0] % 5), LOG(--byte), LOG(byte *= byte);
  bool flag = in[1] & 1;
  flag |= in[2] & 2;
  flag += 1;
  LOG(flag), LOG(flag + flag), LOG(flag ^= true);
  int32_t mixed = -7;
  LOG(mixed /= 2U), LOG(mixed += int64_t{1} << 32), LOG(-1 < in[3]), LOG(-1L < in[3]);
}

CASE(enumerations) {
  const Plain colour = in[0] & 1 ? kGreen : kBlue;
  Narrow level = in[1] & 1 ? Narrow::kLow : Narrow::kHigh;
  LOG(colour + 1), LOG(level), LOG(level < Narrow::kHigh), LOG(static_cast<Narrow>(in[2]));
  LOG(sizeof level), LOG(alignof(uint64_t)), LOG(sizeof(void*)), LOG('a' + u'b');
}

CASE(bit_builtins) {
  const uint32_t word = in[0] >> in[5] % 32 | 1U << in[6] % 20;
  const uint64_t big = wide(in + 1) >> in[7] % 64 | uint64_t{1} << in[8] % 50;
  LOG(__builtin_clz(word)), LOG(__builtin_ctz(word)), LOG(__builtin_popcount(word));
  LOG(__builtin_clzll(big)), LOG(__builtin_ctzl(big)), LOG(__builtin_popcountll(big));
  LOG(__builtin_parity(word)), LOG(__builtin_ffs(word & 0xf0)), LOG(__builtin_clrsb(in[9]));
  LOG(__builtin_bswap16(word)), LOG(__builtin_bswap32(word)), LOG(__builtin_bswap64(big));
  LOG(__builtin_abs(static_cast<int>(in[3] | 1))), LOG(__builtin_llabs(wide(in + 3) | 1));
  if (__builtin_expect(word == 0, 0)) __builtin_unreachable();
  LOG(__builtin_bit_cast(int32_t, word));
}

CASE(overflow_checks) {
  overflows<int32_t, int32_t, int32_t>(in, log);
  overflows<uint32_t, uint32_t, uint32_t>(in, log);
  overflows<uint32_t, uint32_t, int32_t>(in, log);
  overflows<int8_t, uint16_t, uint8_t>(in, log);
  overflows<int64_t, int64_t, int64_t>(in, log);
  overflows<uint64_t, uint64_t, uint64_t>(in, log);
  overflows<uint64_t, int64_t, int64_t>(in, log);
  overflows<int32_t, uint32_t, uint64_t>(in, log);
  overflows<int64_t, uint64_t, int16_t>(in, log);
  int sum;
  LOG(__builtin_sadd_overflow(in[0], in[1], &sum)), LOG(sum);
}

namespace {

using Wide = unsigned __int128;

void log_wide(Log* log, Wide x) { LOG(x), LOG(x >> 64); }

}  // namespace

CASE(wide_integers) {
  constexpr Wide kLarge = (Wide{1} << 100) + 7;
  const uint64_t divisor = uint64_t{in[2]} << 32 | in[3] | 1;
  Wide product = Wide{uint64_t{in[0]} << 32 | in[1]} * divisor;
  __int128 negative = -static_cast<__int128>(product >> 3);
  for (const Wide x : {product, product % kLarge, Wide(negative / 1000003), ~product ^ negative,
                       Wide(negative >> in[4] % 128), product << in[5] % 128}) {
    log_wide(log, x);
  }
  product += kLarge;
  log_wide(log, product++ - --negative);
  LOG(negative < -5), LOG(product > kLarge), LOG(!product);
}

CASE(wide_integers_and_floats) {
  const __int128 whole = -(static_cast<__int128>(in[0]) << in[1] % 90) - in[2];
  const double near = whole;
  LOG(__builtin_bit_cast(uint64_t, near)), LOG(__builtin_bit_cast(uint32_t, float(Wide(whole))));
  log_wide(log, static_cast<__int128>(near * 0.3));
}
