#include "amdgpu/semantics.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "ir/evaluate.h"
#include "support/text.h"

namespace heddle::testing {
namespace {

template <typename Float>
using BitsOf = std::conditional_t<sizeof(Float) == 4, uint32_t, uint64_t>;

template <typename Float>
Float as(uint64_t bits) {
  return std::bit_cast<Float>(static_cast<BitsOf<Float>>(bits));
}
template <typename Float>
uint64_t bits_of(Float value) {
  return std::bit_cast<BitsOf<Float>>(value);
}

float f32(uint64_t bits) { return as<float>(bits); }
double f64(uint64_t bits) { return as<double>(bits); }
int64_t i32(uint64_t bits) { return sign_extend(bits, 32); }

template <typename Integer>
uint64_t saturate(double value) {
  using Limits = std::numeric_limits<Integer>;
  if (std::isnan(value)) return 0;
  return static_cast<Integer>(std::clamp<double>(value, Limits::min(), Limits::max()));
}

uint64_t with_carry(LaneValues& lane, uint64_t sum) {
  lane.flag = sum >> 32 != 0;
  return sum;
}

uint64_t choose(LaneValues& lane, bool takes_first) {
  lane.flag = takes_first;
  return takes_first ? lane.a : lane.b;
}

/// The transcendental unit takes denormals for zero.
float flushed(float value) {
  return std::fpclassify(value) == FP_SUBNORMAL ? std::copysign(0.0F, value) : value;
}

/// The 64-bit estimates have about the precision of a float.
uint64_t estimate(double value) { return bits_of(value) & ~low_mask(28); }

template <typename Float>
struct Division {
  using Limits = std::numeric_limits<Float>;
  static constexpr int kScale = sizeof(Float) == 4 ? 64 : 128;
  static constexpr int kLargeQuotient = sizeof(Float) == 4 ? 96 : 768;
  static constexpr int kBias = Limits::max_exponent - 1;

  static int exponent(Float value) { return bits_of(std::fabs(value)) >> (Limits::digits - 1); }
  static bool is_tiny(long double value) { return std::fabs(value) < Limits::min(); }

  /// Where both the reciprocal and the quotient are denormal, the reference prints the scale with a
  /// sign that would overflow the divisor.
  static uint64_t scale(LaneValues& lane) {
    const Float value = as<Float>(lane.a);
    const Float divisor = as<Float>(lane.b);
    const Float dividend = as<Float>(lane.c);
    const auto by = [&](int power) { return bits_of(std::ldexp(value, power)); };
    lane.flag = false;
    if (dividend == 0 || divisor == 0) return bits_of(Limits::quiet_NaN());
    const bool has_tiny_quotient = is_tiny(dividend / static_cast<long double>(divisor));
    lane.flag = has_tiny_quotient || exponent(dividend) - exponent(divisor) >= kLargeQuotient;
    if (lane.flag && !has_tiny_quotient) return by(value == divisor ? kScale : 0);
    if (is_tiny(divisor)) return by(kScale);
    if (is_tiny(1.0L / divisor)) return by(!has_tiny_quotient || value == divisor ? -kScale : 0);
    if (has_tiny_quotient) return by(value == dividend ? kScale : 0);
    return by(exponent(dividend) <= Limits::digits ? kScale : 0);
  }

  /// Undoes the scaling, whose direction shows in the size of the quotient.
  static uint64_t multiply_add(LaneValues& lane) {
    const Float a = as<Float>(lane.a);
    const Float b = as<Float>(lane.b);
    const Float c = as<Float>(lane.c);
    if (!lane.flag) return bits_of(std::fma(a, b, c));
    const int power = exponent(c) >= kBias ? kScale : -kScale;
    return bits_of(static_cast<Float>(std::ldexp(std::fma<long double>(a, b, c), power)));
  }

  static uint64_t fix_up(LaneValues& lane) {
    const Float divisor = as<Float>(lane.b);
    const Float dividend = as<Float>(lane.c);
    const auto is_special = [](Float value) { return value == 0 || !std::isfinite(value); };
    if (is_special(divisor) || is_special(dividend)) return bits_of(dividend / divisor);
    Float size =
        std::isfinite(as<Float>(lane.a)) ? std::fabs(as<Float>(lane.a)) : Limits::infinity();
    if (exponent(dividend) - exponent(divisor) < 1 - kBias - Limits::digits) size = 0;
    return bits_of(std::signbit(divisor) != std::signbit(dividend) ? -size : size);
  }
};

template <typename Float>
uint64_t test_class(LaneValues& lane) {
  const Float value = as<Float>(lane.a);
  const int kind = std::fpclassify(value);
  const int size = kind == FP_ZERO ? 0 : kind == FP_SUBNORMAL ? 1 : kind == FP_NORMAL ? 2 : 3;
  const int quiet = lane.a >> (std::numeric_limits<Float>::digits - 2) & 1;
  const int bit = kind == FP_NAN ? quiet : std::signbit(value) ? 5 - size : 6 + size;
  return lane.flag = (lane.b >> bit & 1) != 0;
}

constexpr uint8_t kReads = Semantics::kReadsFlag;
constexpr uint8_t kWrites = Semantics::kWritesFlag;
constexpr uint8_t kTests = Semantics::kTestsResult;

#define IS(...) [](LaneValues& x) -> uint64_t { return __VA_ARGS__; }

// clang-format off
constexpr std::pair<std::string_view, Semantics> kSemantics[] = {
    {"s_mov_b32",       {"4",   IS(x.a)}},
    {"s_sext_i32_i8",   {"4",   IS(sign_extend(x.a, 8))}},
    {"s_sext_i32_i16",  {"4",   IS(sign_extend(x.a, 16))}},
    {"s_add_u32",       {"44",  IS(with_carry(x, x.a + x.b)), kWrites}},
    {"s_sub_u32",       {"44",  IS(with_carry(x, x.a - x.b)), kWrites}},
    {"s_addc_u32",      {"44",  IS(with_carry(x, x.a + x.b + x.flag)), kReads | kWrites}},
    {"s_subb_u32",      {"44",  IS(with_carry(x, x.a - x.b - x.flag)), kReads | kWrites}},
    {"s_min_i32",       {"44",  IS(choose(x, i32(x.a) < i32(x.b))), kWrites}},
    {"s_min_u32",       {"44",  IS(choose(x, x.a < x.b)), kWrites}},
    {"s_max_i32",       {"44",  IS(choose(x, i32(x.a) > i32(x.b))), kWrites}},
    {"s_max_u32",       {"44",  IS(choose(x, x.a > x.b)), kWrites}},
    {"s_and_b32",       {"44",  IS(x.a & x.b), kTests}},
    {"s_or_b32",        {"44",  IS(x.a | x.b), kTests}},
    {"s_xor_b32",       {"44",  IS(x.a ^ x.b), kTests}},
    {"s_and_not1_b32",  {"44",  IS(x.a & ~x.b), kTests}},
    {"s_lshl_b32",      {"44",  IS(uint32_t(x.a << x.b % 32)), kTests}},
    {"s_lshr_b32",      {"44",  IS(x.a >> x.b % 32), kTests}},
    {"s_ashr_i32",      {"44",  IS(i32(x.a) >> x.b % 32), kTests}},
    {"s_lshl_b64",      {"84",  IS(x.a << x.b % 64), kTests}},
    {"s_lshr_b64",      {"84",  IS(x.a >> x.b % 64), kTests}},
    {"s_ashr_i64",      {"84",  IS(int64_t(x.a) >> x.b % 64), kTests}},
    {"s_mul_i32",       {"44",  IS(x.a * x.b)}},
    {"s_mul_hi_u32",    {"44",  IS(x.a * x.b >> 32)}},
    {"s_mul_hi_i32",    {"44",  IS(i32(x.a) * i32(x.b) >> 32)}},
    {"s_cselect_b32",   {"44",  IS(x.flag ? x.a : x.b), kReads}},

    {"v_mov_b32",       {"4",   IS(x.a)}},
    {"v_cndmask_b32",   {"44",  IS(x.flag ? x.b : x.a), kReads}},
    {"v_add_nc_u32",    {"44",  IS(x.a + x.b)}},
    {"v_sub_nc_u32",    {"44",  IS(x.a - x.b)}},
    {"v_add_co_u32",    {"44",  IS(with_carry(x, x.a + x.b)), kWrites}},
    {"v_sub_co_u32",    {"44",  IS(with_carry(x, x.a - x.b)), kWrites}},
    {"v_add_co_ci_u32", {"44",  IS(with_carry(x, x.a + x.b + x.flag)), kReads | kWrites}},
    {"v_sub_co_ci_u32", {"44",  IS(with_carry(x, x.a - x.b - x.flag)), kReads | kWrites}},
    {"v_min_i32",       {"44",  IS(std::min(i32(x.a), i32(x.b)))}},
    {"v_max_i32",       {"44",  IS(std::max(i32(x.a), i32(x.b)))}},
    {"v_min_u32",       {"44",  IS(std::min(x.a, x.b))}},
    {"v_max_u32",       {"44",  IS(std::max(x.a, x.b))}},
    {"v_and_b32",       {"44",  IS(x.a & x.b)}},
    {"v_or_b32",        {"44",  IS(x.a | x.b)}},
    {"v_xor_b32",       {"44",  IS(x.a ^ x.b)}},
    {"v_lshlrev_b32",   {"44",  IS(x.b << x.a % 32)}},
    {"v_lshrrev_b32",   {"44",  IS(x.b >> x.a % 32)}},
    {"v_ashrrev_i32",   {"44",  IS(i32(x.b) >> x.a % 32)}},
    {"v_lshlrev_b64",   {"48",  IS(x.b << x.a % 64)}},
    {"v_lshrrev_b64",   {"48",  IS(x.b >> x.a % 64)}},
    {"v_ashrrev_i64",   {"48",  IS(int64_t(x.b) >> x.a % 64)}},
    {"v_mul_i32_i24",   {"44",  IS(sign_extend(x.a, 24) * sign_extend(x.b, 24))}},
    {"v_mul_lo_u32",    {"44",  IS(x.a * x.b)}},
    {"v_mul_hi_u32",    {"44",  IS(x.a * x.b >> 32)}},
    {"v_mul_hi_i32",    {"44",  IS(i32(x.a) * i32(x.b) >> 32)}},
    {"v_mad_i64_i32",   {"448", IS(i32(x.a) * i32(x.b) + x.c), kWrites}},
    {"v_bcnt_u32_b32",  {"44",  IS(std::popcount(x.a) + x.b)}},
    {"v_bfe_i32",       {"444", IS(x.c % 32 ? sign_extend(i32(x.a) >> x.b % 32, x.c % 32) : 0)}},
    {"v_clz_i32_u32",   {"4",   IS(x.a ? std::countl_zero(uint32_t(x.a)) : -1)}},
    {"v_ctz_i32_b32",   {"4",   IS(x.a ? std::countr_zero(x.a) : -1)}},

    {"v_cvt_f32_i32",   {"4",   IS(bits_of(float(i32(x.a))))}},
    {"v_cvt_f32_u32",   {"4",   IS(bits_of(float(x.a)))}},
    {"v_cvt_f64_i32",   {"4",   IS(bits_of(double(i32(x.a))))}},
    {"v_cvt_f64_u32",   {"4",   IS(bits_of(double(x.a)))}},
    {"v_cvt_i32_f32",   {"4",   IS(saturate<int32_t>(f32(x.a)))}},
    {"v_cvt_u32_f32",   {"4",   IS(saturate<uint32_t>(f32(x.a)))}},
    {"v_cvt_i32_f64",   {"8",   IS(saturate<int32_t>(f64(x.a)))}},
    {"v_cvt_u32_f64",   {"8",   IS(saturate<uint32_t>(f64(x.a)))}},
    {"v_cvt_f64_f32",   {"4",   IS(bits_of(double(f32(x.a))))}},
    {"v_cvt_f32_f64",   {"8",   IS(bits_of(float(f64(x.a))))}},
    // The upper half of the register keeps what it had, which nothing may rely on.
    {"v_cvt_f16_f32",   {"4",   IS(ir::from_double(ir::kF16, f32(x.a)) | 0xdead0000)}},
    {"v_cvt_f32_f16",   {"4",   IS(bits_of(float(ir::to_double(ir::kF16, x.a & 0xffff))))}},
    {"v_add_f32",       {"44",  IS(bits_of(f32(x.a) + f32(x.b)))}},
    {"v_sub_f32",       {"44",  IS(bits_of(f32(x.a) - f32(x.b)))}},
    {"v_mul_f32",       {"44",  IS(bits_of(f32(x.a) * f32(x.b)))}},
    {"v_add_f64",       {"88",  IS(bits_of(f64(x.a) + f64(x.b)))}},
    {"v_mul_f64",       {"88",  IS(bits_of(f64(x.a) * f64(x.b)))}},
    {"v_fma_f32",       {"444", IS(bits_of(std::fma(f32(x.a), f32(x.b), f32(x.c))))}},
    {"v_fma_f64",       {"888", IS(bits_of(std::fma(f64(x.a), f64(x.b), f64(x.c))))}},
    {"v_ldexp_f64",     {"84",  IS(bits_of(std::ldexp(f64(x.a), int(i32(x.b)))))}},
    {"v_rcp_f32",       {"4",   IS(bits_of(flushed(1 / flushed(f32(x.a)))))}},
    {"v_rcp_iflag_f32", {"4",   IS(bits_of(flushed(1 / flushed(f32(x.a)))))}},
    {"v_sqrt_f32",      {"4",   IS(bits_of(std::sqrt(flushed(f32(x.a)))))}},
    {"v_rcp_f64",       {"8",   IS(estimate(1 / f64(x.a)))}},
    {"v_rsq_f64",       {"8",   IS(estimate(1 / std::sqrt(f64(x.a))))}},
    {"v_div_scale_f32", {"444", Division<float>::scale, kWrites}},
    {"v_div_scale_f64", {"888", Division<double>::scale, kWrites}},
    {"v_div_fmas_f32",  {"444", Division<float>::multiply_add, kReads}},
    {"v_div_fmas_f64",  {"888", Division<double>::multiply_add, kReads}},
    {"v_div_fixup_f32", {"444", Division<float>::fix_up}},
    {"v_div_fixup_f64", {"888", Division<double>::fix_up}},
    {"v_cmp_class_f32", {"44",  test_class<float>, kWrites}},
    {"v_cmp_class_f64", {"84",  test_class<double>, kWrites}},
};
// clang-format on

#undef IS

template <typename Number>
unsigned outcome(Number left, Number right) {
  return left < right ? 1 : left == right ? 2 : left > right ? 4 : 8;
}

}  // namespace

const Semantics* find_semantics(std::string_view mnemonic) {
  for (const auto& [name, semantics] : kSemantics) {
    if (name == mnemonic) return &semantics;
  }
  return nullptr;
}

bool LaneComparison::holds(uint64_t left, uint64_t right) const {
  const unsigned bits = 8 * bytes;
  const unsigned found = kind == 'u'   ? outcome(left, right)
                         : kind == 'i' ? outcome(sign_extend(left, bits), sign_extend(right, bits))
                         : bytes == 4  ? outcome(f32(left), f32(right))
                                       : outcome(f64(left), f64(right));
  return (outcomes & found) != 0;
}

std::optional<LaneComparison> find_comparison(std::string_view mnemonic) {
  static const std::map<std::string_view, unsigned> kConditions = {{"lt", 1}, {"eq", 2}, {"le", 3},
                                                                   {"gt", 4}, {"lg", 5}, {"ne", 5},
                                                                   {"ge", 6}, {"o", 7},  {"u", 8}};
  const std::vector<std::string_view> words = split(mnemonic, '_');
  if (words.size() != 4 || words[1] != "cmp") return std::nullopt;
  const bool is_negated = words[2].size() == 3 && words[2][0] == 'n';
  const auto found = kConditions.find(words[2].substr(is_negated ? 1 : 0));
  if (found == kConditions.end()) return std::nullopt;
  return LaneComparison{words[3][0], words[3].ends_with("64") ? 8u : 4u,
                        is_negated ? ~found->second : found->second};
}

}  // namespace heddle::testing
