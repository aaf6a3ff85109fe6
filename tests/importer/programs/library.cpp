// Floating point, and the parts of the standard library that need no operating system.
#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <limits>
#include <numeric>
#include <optional>
#include <span>
#include <string_view>
#include <tuple>
#include <utility>
#include <variant>

#include "case.h"

namespace {

void log_real(Log* log, float x) { LOG(std::isnan(x) ? 1 : std::bit_cast<uint32_t>(x)); }
void log_real(Log* log, double x) { LOG(std::isnan(x) ? 1 : std::bit_cast<uint64_t>(x)); }

template <typename Real>
void real_arithmetic(const uint32_t* in, Log* log) {
  const Real a = static_cast<Real>(static_cast<int32_t>(in[0])) / 4096;
  const Real b = static_cast<int>(in[1] % 64 - 32) * Real(0.25);
  Real c = a;
  c *= b;
  c += 1.5;
  for (const Real x : {a + b, a - b, a * b, a / b, -a, c++, --c, std::abs(a), std::sqrt(b),
                       std::fmod(a, b), std::copysign(a, b), std::fmin(a, b), std::fmax(a, b)}) {
    log_real(log, x);
  }
  for (const Real x : {a, b, b * Real(1e20), std::numeric_limits<Real>::infinity()}) {
    for (const Real whole :
         {std::floor(x), std::ceil(x), std::trunc(x), std::round(x), std::rint(x)}) {
      log_real(log, whole);
    }
    LOG(std::isinf(x)), LOG(std::isfinite(x)), LOG(std::signbit(x));
  }
  const Real odd = std::sqrt(b);
  LOG(odd < a), LOG(odd >= a), LOG(odd != odd), LOG(odd == odd), LOG(!odd), LOG((odd <=> a) < 0);
  LOG(static_cast<int32_t>(a)), LOG(static_cast<uint64_t>(std::abs(a) * 1e12)), LOG(std::lround(b));
  log_real(log, static_cast<Real>(uint64_t{in[2]} << 32 | in[3]));
  log_real(log, static_cast<Real>(in[4] > in[5]) + static_cast<float>(a * 0.1) + Real(1.0L / 3));
  int16_t whole = in[6] % 100;
  LOG(whole *= b);
}

template <typename Range>
void log_all(Log* log, const Range& range) {
  for (const auto& item : range) LOG(item);
}

std::array<int, 24> small_numbers(const uint32_t* in) {
  std::array<int, 24> numbers;
  std::transform(in, in + numbers.size(), numbers.begin(),
                 [](uint32_t x) { return x % 200 - 100; });
  return numbers;
}

std::optional<int> half_of(int x) {
  if (x % 2 != 0) return std::nullopt;
  return x / 2;
}

}  // namespace

CASE(floats) { real_arithmetic<float>(in, log); }
CASE(doubles) { real_arithmetic<double>(in, log); }

CASE(arrays_and_spans) {
  std::array<int, 24> numbers = small_numbers(in);
  std::array<int, 24> other{};
  assert(numbers.size() == 24 && in);
  const std::span<int> view = std::span(numbers).subspan(in[30] % 8, 6);
  std::fill(view.begin(), view.begin() + 2, 7);
  std::copy(view.rbegin(), view.rend(), other.begin() + 1);
  std::copy_n(numbers.data(), 5, other.data() + 12);
  std::copy_backward(other.begin(), other.begin() + 8, other.begin() + 10);
  LOG(numbers == other), LOG(numbers < other), LOG(view.back()), LOG(other.at(in[31] % 24));
  LOG(std::as_bytes(view)[1]), LOG(std::get<3>(other));
  other.swap(numbers);
  log_all(log, numbers);
  std::array<uint8_t, 5> bytes;
  bytes.fill(in[0]);
  log_all(log, bytes);
}

CASE(algorithms) {
  std::array<int, 24> numbers = small_numbers(in);
  int a = numbers[0], b = numbers[1];
  LOG(std::min(a, b)), LOG(std::max(in[0], in[1])), LOG(std::clamp(a, -20, 20));
  LOG(std::min({a, b, 3})), LOG(std::max(a, b, std::greater<>())), LOG(&std::min(a, b) == &a);
  LOG(std::max(a, ++a));
  std::swap(a, b);
  LOG(std::exchange(a, 3)), LOG(std::abs(b));
  LOG(*std::max_element(numbers.begin(), numbers.end()));
  LOG(std::count_if(numbers.begin(), numbers.end(), [](int x) { return x > 0; }));
  std::rotate(numbers.begin(), numbers.begin() + in[40] % 24, numbers.end());
  std::reverse(numbers.begin(), numbers.begin() + 9);
  log_all(log, numbers);
}

CASE(sorted_ranges) {
  std::array<int, 24> numbers = small_numbers(in);
  const int b = numbers[0];
  std::partial_sort(numbers.begin(), numbers.end(), numbers.end());
  log_all(log, numbers);
  LOG(std::lower_bound(numbers.begin(), numbers.end(), b) - numbers.begin());
  LOG(std::unique(numbers.begin(), numbers.end()) - numbers.begin());
  std::ranges::fill_n(numbers.begin(), 3, 1);
  LOG(std::ranges::find(numbers, b) - numbers.begin());
}

CASE(recursive_sort) {
  std::array<int, 24> numbers = small_numbers(in);
  std::sort(numbers.begin(), numbers.end(), std::greater<>());
  log_all(log, numbers);
}

CASE(numerics_and_bits) {
  std::array<int, 24> numbers = small_numbers(in);
  std::iota(numbers.begin(), numbers.begin() + 4, -1);
  LOG(std::accumulate(numbers.begin(), numbers.end(), int64_t{0}));
  LOG(std::inner_product(numbers.begin(), numbers.begin() + 8, numbers.begin() + 8, 0));
  std::partial_sum(numbers.begin(), numbers.end(), numbers.begin());
  LOG(numbers.back()), LOG(std::gcd(in[0] % 999, 360U)), LOG(std::midpoint(in[1], in[2]));
  const uint32_t word = in[3] >> in[4] % 32;
  LOG(std::countl_zero(word)), LOG(std::countr_one(word)), LOG(std::popcount(word));
  LOG(std::rotl(word, in[5] % 70)), LOG(std::bit_width(word)), LOG(std::bit_ceil(word / 2));
  LOG(std::countl_zero(static_cast<uint8_t>(word))), LOG(std::cmp_less(-1, word));
  log_all(log, std::bit_cast<std::array<uint8_t, 4>>(word));
  LOG(std::bit_cast<uint64_t>(std::array{in[6], in[7]})), LOG(std::numeric_limits<int16_t>::min());
}

CASE(vocabulary_types) {
  auto [first, second] = std::pair(in[0], static_cast<int8_t>(in[1]));
  int x, y;
  std::tie(x, y) = std::tuple(second, first % 9);
  LOG(x), LOG(y), LOG(std::pair(x, y) < std::pair(x, 4)), LOG(half_of(x).value_or(-1));
  std::variant<int, char> either = 'a';
  if (x > 0) either = y;
  LOG(std::visit([](auto held) { return held + sizeof held; }, either));
  constexpr std::string_view kText = "warp and weft";
  const std::string_view part = kText.substr(in[2] % 10);
  LOG(part.find('w')), LOG(part.starts_with("and")), LOG(part.size()), LOG(part < kText);
}
