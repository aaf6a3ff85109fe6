// Vector and matrix operations for kernels.
//
// Vectors are the compiler's own, so operators, comparisons, `?:` and subscripts work on them. The
// functions here add what C++ cannot spell. Under heddle each is a few vector operations. Under g++
// or clang++ it is a plain loop, so the same kernel runs on the host and gives the reference.
#pragma once

#include <stdint.h>

#include <type_traits>
#include <utility>

// Wide vectors only pass between inline functions, so their ABI on the host does not matter.
#pragma GCC diagnostic ignored "-Wpsabi"

#define HEDDLE_NPU_INLINE [[gnu::always_inline]] inline

namespace npu {

#ifdef __HEDDLE__
using bf16 = __bf16;
#else
/// The upper half of a `float`. Each operation rounds to nearest, ties to even.
struct bf16 {
  bf16() = default;
  constexpr bf16(float value) : bits(rounded(value)) {}  // NOLINT(google-explicit-constructor)
  constexpr operator float() const { return __builtin_bit_cast(float, uint32_t{bits} << 16); }

  static constexpr uint16_t rounded(float value) {
    const auto all = __builtin_bit_cast(uint32_t, value);
    return value != value ? all >> 16 | 0x40 : (all + 0x7fff + (all >> 16 & 1)) >> 16;
  }

  uint16_t bits;
};
#endif

namespace detail {

template <typename T, int Lanes>
struct Vector {
  static_assert(Lanes > 0 && (Lanes & (Lanes - 1)) == 0, "the lanes must be a power of two");
  using Type [[gnu::vector_size(Lanes * sizeof(T))]] = T;
};

template <int... Picks>
constexpr bool are_below(int limit) {
  for (const int picks[] = {Picks...}; const int pick : picks) {
    if (pick < 0 || pick >= limit) return false;
  }
  return true;
}

/// Of a number or, lane by lane, of a vector.
template <typename T>
HEDDLE_NPU_INLINE auto is_nan(T value) {
  return value != value;  // NOLINT(misc-redundant-expression): true only of a NaN.
}

}  // namespace detail

template <typename T, int Lanes>
using vector = typename detail::Vector<T, Lanes>::Type;

template <typename V>
using element_of = std::remove_cvref_t<decltype(std::declval<V&>()[0])>;
template <typename V>
inline constexpr int lanes_of = sizeof(V) / sizeof(element_of<V>);
/// What `load` and `store` need of an address.
template <typename V>
inline constexpr int alignment_of = sizeof(V) < 64 ? sizeof(V) : 64;

#ifndef __HEDDLE__
namespace detail {

template <typename V, typename Lane>
HEDDLE_NPU_INLINE V each(Lane lane) {
  // Setting a vector's lane at an index that varies may copy the whole vector.
  element_of<V> lanes[lanes_of<V>];
  for (int i = 0; i < lanes_of<V>; ++i) lanes[i] = lane(i);
  return __builtin_bit_cast(V, lanes);
}

/// A subnormal number becomes a zero of its sign.
inline float flushed(float value) {
  const auto bits = __builtin_bit_cast(uint32_t, value);
  return (bits & 0x7f800000) == 0 ? __builtin_bit_cast(float, bits & 0x80000000) : value;
}

inline float flushed_sum(float a, float b) {
  const float sum = flushed(a) + flushed(b);
  return sum == 0 ? 0 : flushed(sum);
}

inline float flushed_product(float a, float b) {
  const float product = flushed(a) * flushed(b);
  return product == 0 && (flushed(a) == 0 || flushed(b) == 0) ? 0 : flushed(product);
}

template <int Lanes>
struct BfloatVector {
  bf16& operator[](int lane) { return lanes[lane]; }
  bf16 operator[](int lane) const { return lanes[lane]; }
  BfloatVector operator-() const {
    return each<BfloatVector>([&](int i) { return -lanes[i]; });
  }

  alignas(Lanes * sizeof(bf16)) bf16 lanes[Lanes];
};

template <int Lanes>
struct Vector<bf16, Lanes> {
  using Type = BfloatVector<Lanes>;
};

}  // namespace detail

#define HEDDLE_NPU_ARITHMETIC(sign)                                                    \
  template <typename T>                                                                \
    requires std::is_same_v<T, bf16>                                                   \
  T operator sign(T a, T b) {                                                          \
    return float{a} sign float{b};                                                     \
  }                                                                                    \
  namespace detail {                                                                   \
  template <int N>                                                                     \
  BfloatVector<N> operator sign(BfloatVector<N> a, BfloatVector<N> b) {                \
    return each<BfloatVector<N>>([&](int i) { return float{a[i]} sign float{b[i]}; }); \
  }                                                                                    \
  template <int N>                                                                     \
  BfloatVector<N>& operator sign##=(BfloatVector<N>& a, BfloatVector<N> b) {           \
    return a = a sign b;                                                               \
  }                                                                                    \
  }
#define HEDDLE_NPU_COMPARISON(sign)                                                          \
  template <int N>                                                                           \
  vector<int16_t, N> operator sign(BfloatVector<N> a, BfloatVector<N> b) {                   \
    return each<vector<int16_t, N>>([&](int i) { return -(float{a[i]} sign float{b[i]}); }); \
  }
HEDDLE_NPU_ARITHMETIC(+)
HEDDLE_NPU_ARITHMETIC(-)
HEDDLE_NPU_ARITHMETIC(*)
HEDDLE_NPU_ARITHMETIC(/)
namespace detail {
HEDDLE_NPU_COMPARISON(==)
HEDDLE_NPU_COMPARISON(!=)
HEDDLE_NPU_COMPARISON(<)
HEDDLE_NPU_COMPARISON(<=)
HEDDLE_NPU_COMPARISON(>)
HEDDLE_NPU_COMPARISON(>=)
}  // namespace detail
#undef HEDDLE_NPU_ARITHMETIC
#undef HEDDLE_NPU_COMPARISON
#else
// The importer knows these by name.
template <typename Left, typename Right, typename Sums>
Sums __heddle_vector_mma(Left left, Right right, Sums sums);
template <typename V>
element_of<V> __heddle_vector_reduce_add(V value);
template <typename V>
V __heddle_vector_flushed_add(V a, V b);
template <typename V>
V __heddle_vector_flushed_subtract(V a, V b);
template <typename V>
V __heddle_vector_flushed_multiply(V a, V b);
template <typename Indexes, typename V>
V __heddle_vector_gather(const void* table, Indexes indexes, V like);
template <typename Indexes, typename V>
V __heddle_vector_lookup(const void* table, Indexes indexes, V like);
#endif

// One register each.
using i8x64 = vector<int8_t, 64>;
using u8x64 = vector<uint8_t, 64>;
using i16x32 = vector<int16_t, 32>;
using u16x32 = vector<uint16_t, 32>;
using i32x16 = vector<int32_t, 16>;
using u32x16 = vector<uint32_t, 16>;
using bf16x32 = vector<bf16, 32>;
using f32x16 = vector<float, 16>;

/// What sums of products of `T` are kept in.
template <typename T, int Lanes>
using accumulator = vector<std::conditional_t<std::is_integral_v<T>, int32_t, float>, Lanes>;

// Memory.

template <int Lanes, typename T>
HEDDLE_NPU_INLINE vector<T, Lanes> load_unaligned(const T* from) {
#ifdef __HEDDLE__
  using Loose [[gnu::aligned(sizeof(T))]] = vector<T, Lanes>;
  return *reinterpret_cast<const Loose*>(from);
#else
  return detail::each<vector<T, Lanes>>([&](int i) { return from[i]; });
#endif
}

template <typename V>
HEDDLE_NPU_INLINE void store_unaligned(element_of<V>* to, V value) {
#ifdef __HEDDLE__
  using Loose [[gnu::aligned(sizeof(*to))]] = V;
  *reinterpret_cast<Loose*>(to) = value;
#else
  for (int i = 0; i < lanes_of<V>; ++i) to[i] = value[i];
#endif
}

/// On a tile, the address must be a multiple of `alignment_of` the vector.
template <int Lanes, typename T>
HEDDLE_NPU_INLINE vector<T, Lanes> load(const T* from) {
#ifdef __HEDDLE__
  return *reinterpret_cast<const vector<T, Lanes>*>(from);
#else
  return load_unaligned<Lanes>(from);
#endif
}

/// Likewise.
template <typename V>
HEDDLE_NPU_INLINE void store(element_of<V>* to, V value) {
#ifdef __HEDDLE__
  *reinterpret_cast<V*>(to) = value;
#else
  store_unaligned(to, value);
#endif
}

// Lane by lane.

template <int Lanes, typename T>
HEDDLE_NPU_INLINE vector<T, Lanes> broadcast(T value) {
#ifdef __HEDDLE__
  using Splat = T __attribute__((ext_vector_type(Lanes)));
  return (vector<T, Lanes>)(Splat)value;
#else
  return detail::each<vector<T, Lanes>>([&](int) { return value; });
#endif
}

/// As `static_cast` does: it widens, wraps, or rounds a float.
template <typename To, typename V>
HEDDLE_NPU_INLINE vector<To, lanes_of<V>> convert(V value) {
#ifdef __HEDDLE__
  return __builtin_convertvector(value, vector<To, lanes_of<V>>);
#else
  return detail::each<vector<To, lanes_of<V>>>([&](int i) { return static_cast<To>(value[i]); });
#endif
}

template <typename To, typename V>
HEDDLE_NPU_INLINE vector<To, lanes_of<V>> widen(V value) {
  static_assert(sizeof(To) >= sizeof(element_of<V>), "use narrow, saturate or convert");
  return convert<To>(value);
}

/// `mask` is what a comparison gives, of any element type.
template <typename Mask, typename V>
HEDDLE_NPU_INLINE V select(Mask mask, V if_true, V if_false) {
  static_assert(lanes_of<Mask> == lanes_of<V>);
#ifdef __HEDDLE__
  return convert<element_of<decltype(if_true == if_false)>>(mask != 0) ? if_true : if_false;
#else
  return detail::each<V>([&](int i) { return mask[i] ? if_true[i] : if_false[i]; });
#endif
}

/// A NaN loses to a number.
template <typename V>
HEDDLE_NPU_INLINE V min(V a, V b) {
#ifdef __HEDDLE__
  return __builtin_elementwise_min(a, b);
#else
  return select((b < a) | detail::is_nan(a), b, a);
#endif
}

template <typename V>
HEDDLE_NPU_INLINE V max(V a, V b) {
#ifdef __HEDDLE__
  return __builtin_elementwise_max(a, b);
#else
  return select((b > a) | detail::is_nan(a), b, a);
#endif
}

/// Of signed integers. The most negative stays as it is.
template <typename V>
HEDDLE_NPU_INLINE V abs(V value) {
#ifdef __HEDDLE__
  return __builtin_elementwise_abs(value);
#else
  return detail::each<V>([&](int i) { return value[i] < 0 ? -uint64_t(value[i]) : value[i]; });
#endif
}

/// Divides integers by 2^shift, to nearest with halves upward. It cannot overflow.
template <typename V>
HEDDLE_NPU_INLINE V round_shift(V value, int shift) {
  const V count = broadcast<lanes_of<V>>(static_cast<element_of<V>>(shift));
  return (value >> count) + (((value << 1) >> count) & 1);
}

/// To narrower integers: what does not fit becomes the nearest that does.
template <typename To, typename V>
HEDDLE_NPU_INLINE vector<To, lanes_of<V>> saturate(V value) {
  using From = element_of<V>;
  static_assert(std::is_integral_v<From> && std::is_integral_v<To> && sizeof(To) < sizeof(From));
  constexpr From kMost = (From{1} << (8 * sizeof(To) - std::is_signed_v<To>)) - 1;
  if constexpr (std::is_signed_v<From>) {
    value = npu::max(value, broadcast<lanes_of<V>, From>(std::is_signed_v<To> ? -kMost - 1 : 0));
  }
  return convert<To>(npu::min(value, broadcast<lanes_of<V>>(kMost)));
}

/// Shifts, rounds and saturates: the usual way out of an accumulator.
template <typename To, typename V>
HEDDLE_NPU_INLINE vector<To, lanes_of<V>> narrow(V value, int shift) {
  return saturate<To>(round_shift(value, shift));
}

// The unit's own float arithmetic, on vectors of float or bf16, with float results. Subnormal
// operands and results are zero, and an exact zero is +0. The operators keep those, and are slower.

template <typename A, typename B>
HEDDLE_NPU_INLINE vector<float, lanes_of<A>> add(A a, B b) {
  static_assert(!std::is_integral_v<element_of<A>> && !std::is_integral_v<element_of<B>>, "use +");
#ifdef __HEDDLE__
  return __heddle_vector_flushed_add(widen<float>(a), widen<float>(b));
#else
  return detail::each<vector<float, lanes_of<A>>>(
      [&](int i) { return detail::flushed_sum(a[i], b[i]); });
#endif
}

template <typename A, typename B>
HEDDLE_NPU_INLINE vector<float, lanes_of<A>> subtract(A a, B b) {
#ifdef __HEDDLE__
  return __heddle_vector_flushed_subtract(widen<float>(a), widen<float>(b));
#else
  return npu::add(a, -b);
#endif
}

/// The unit multiplies only bf16.
template <typename A, typename B>
HEDDLE_NPU_INLINE vector<float, lanes_of<A>> multiply(A a, B b) {
  static_assert(!std::is_integral_v<element_of<A>> && !std::is_integral_v<element_of<B>>, "use *");
#ifdef __HEDDLE__
  return __heddle_vector_flushed_multiply(widen<float>(a), widen<float>(b));
#else
  return detail::each<vector<float, lanes_of<A>>>(
      [&](int i) { return detail::flushed_product(a[i], b[i]); });
#endif
}

/// `sums + a * b`, with the factors widened first. bf16 into float is the unit's own arithmetic.
template <typename A, typename B, typename Sums>
HEDDLE_NPU_INLINE Sums multiply_add(A a, B b, Sums sums) {
  using Sum = element_of<Sums>;
  if constexpr (std::is_same_v<element_of<A>, bf16> && std::is_same_v<element_of<B>, bf16> &&
                std::is_same_v<Sum, float>) {
    return npu::add(sums, npu::multiply(a, b));
  } else {
    return sums + widen<Sum>(a) * widen<Sum>(b);
  }
}

// Tables. Indexes are unsigned.

/// `elements[indexes[n]]` in each lane n.
template <typename T, typename Indexes>
HEDDLE_NPU_INLINE vector<T, lanes_of<Indexes>> gather(const T* elements, Indexes indexes) {
  using Index = std::make_unsigned_t<element_of<Indexes>>;
  using V = vector<T, lanes_of<Indexes>>;
#ifdef __HEDDLE__
  return __heddle_vector_gather(elements, convert<Index>(indexes), V{});
#else
  return detail::each<V>([&](int i) { return elements[static_cast<Index>(indexes[i])]; });
#endif
}

/// `Count` numbers as the look-up unit wants them: widened to 16 bits at least, with each 32 bytes
/// stored twice.
template <typename T, int Count>
struct table {  // NOLINT(readability-identifier-naming): named like `vector`.
  using Entry = std::conditional_t<sizeof(T) == 1, uint16_t, T>;
  static_assert(sizeof(Entry) <= 4, "an entry has at most 32 bits");
  static constexpr unsigned kRun = 32 / sizeof(Entry);

  constexpr T operator[](unsigned index) const { return runs[index / kRun][0][index % kRun]; }
  constexpr void set(unsigned index, T value) {
    for (auto& copy : runs[index / kRun]) copy[index % kRun] = value;
  }

  alignas(64) Entry runs[(Count + kRun - 1) / kRun][2][kRun];
};

/// `entries[indexes[n]]` in each lane n. Several times faster than `gather`.
template <typename T, int Count, typename Indexes>
HEDDLE_NPU_INLINE vector<T, lanes_of<Indexes>> look_up(const table<T, Count>& entries,
                                                       Indexes indexes) {
  using Index = std::make_unsigned_t<element_of<Indexes>>;
#ifdef __HEDDLE__
  using V = vector<typename table<T, Count>::Entry, lanes_of<Indexes>>;
  return convert<T>(__heddle_vector_lookup(&entries, convert<Index>(indexes), V{}));
#else
  return detail::each<vector<T, lanes_of<Indexes>>>(
      [&](int i) { return entries[static_cast<Index>(indexes[i])]; });
#endif
}

// Across lanes.

/// Lane n of the result is lane `Picks[n]` of `a` followed by `b`.
template <int... Picks, typename V>
HEDDLE_NPU_INLINE vector<element_of<V>, sizeof...(Picks)> shuffle(V a, V b) {
  static_assert(detail::are_below<Picks...>(2 * lanes_of<V>), "there is no such lane");
#ifdef __HEDDLE__
  return __builtin_shufflevector(a, b, Picks...);
#else
  constexpr int kPicks[] = {Picks...};
  return detail::each<vector<element_of<V>, sizeof...(Picks)>>(
      [&](int i) { return (kPicks[i] < lanes_of<V> ? a : b)[kPicks[i] % lanes_of<V>]; });
#endif
}

namespace detail {

/// Reads rows of `Columns` lanes, `Step` apart, with each row starting one lane after the last.
template <int First, int Step, int Columns, typename V, int... I>
HEDDLE_NPU_INLINE auto gather(V a, V b, std::integer_sequence<int, I...>) {
  return npu::shuffle<First + I % Columns * Step + I / Columns...>(a, b);
}

template <int Count>
using Indexes = std::make_integer_sequence<int, Count>;

}  // namespace detail

/// `Count` lanes, from `First` on and `Step` apart.
template <int First, int Count, int Step = 1, typename V>
HEDDLE_NPU_INLINE vector<element_of<V>, Count> slice(V value) {
  static_assert(First + (Count - 1) * Step < lanes_of<V>, "there is no such lane");
  return detail::gather<First, Step, Count>(value, value, detail::Indexes<Count>());
}

template <typename V>
HEDDLE_NPU_INLINE vector<element_of<V>, 2 * lanes_of<V>> concat(V a, V b) {
  return detail::gather<0, 1, 2 * lanes_of<V>>(a, b, detail::Indexes<2 * lanes_of<V>>());
}

/// `a[0], b[0], a[1], b[1]` and so on.
template <typename V>
HEDDLE_NPU_INLINE vector<element_of<V>, 2 * lanes_of<V>> interleave(V a, V b) {
  return detail::gather<0, lanes_of<V>, 2>(a, b, detail::Indexes<2 * lanes_of<V>>());
}

/// Of a row-major matrix with `Rows` rows.
template <int Rows, typename V>
HEDDLE_NPU_INLINE V transpose(V value) {
  static_assert(lanes_of<V> % Rows == 0);
  return detail::gather<0, lanes_of<V> / Rows, Rows>(value, value, detail::Indexes<lanes_of<V>>());
}

/// In the element's own type: integers wrap, and floats are added from lane 0 up.
template <typename V>
HEDDLE_NPU_INLINE element_of<V> reduce_add(V value) {
#ifdef __HEDDLE__
  return __heddle_vector_reduce_add(value);
#else
  using T = element_of<V>;
  std::conditional_t<std::is_integral_v<T>, uint64_t, T> sum = value[0];
  for (int i = 1; i < lanes_of<V>; ++i) sum = sum + value[i];
  return static_cast<T>(sum);
#endif
}

template <typename V>
HEDDLE_NPU_INLINE element_of<V> reduce_min(V value) {
#ifdef __HEDDLE__
  return __builtin_reduce_min(value);
#else
  element_of<V> least = value[0];
  for (int i = 1; i < lanes_of<V>; ++i)
    least = value[i] < least || detail::is_nan(least) ? value[i] : least;
  return least;
#endif
}

template <typename V>
HEDDLE_NPU_INLINE element_of<V> reduce_max(V value) {
#ifdef __HEDDLE__
  return __builtin_reduce_max(value);
#else
  element_of<V> most = value[0];
  for (int i = 1; i < lanes_of<V>; ++i)
    most = value[i] > most || detail::is_nan(most) ? value[i] : most;
  return most;
#endif
}

/// `sums + left * right` for row-major matrices of `Rows` x `Depth` and `Depth` x `Columns`. The
/// factors are signed integers, or floats. bf16 into float is the unit's own arithmetic.
template <int Rows = 8, int Depth = 8, int Columns = 8, typename Left, typename Right,
          typename Sums>
HEDDLE_NPU_INLINE Sums mma(Left left, Right right, Sums sums) {
  using Factor = element_of<Left>;
  using Sum = element_of<Sums>;
  static_assert(lanes_of<Left> == Rows * Depth && lanes_of<Right> == Depth * Columns &&
                    lanes_of<Sums> == Rows * Columns,
                "mma<M, K, N> needs vectors of M*K, K*N and M*N lanes; the default is 8, 8, 8");
  static_assert(std::is_same_v<Factor, element_of<Right>> && !std::is_unsigned_v<Factor> &&
                    std::is_integral_v<Factor> == std::is_integral_v<Sum> &&
                    sizeof(Factor) <= sizeof(Sum),
                "the factors need one signed type, and the sums one at least as wide");
#ifdef __HEDDLE__
  return __heddle_vector_mma(left, right, sums);
#else
  using Working = std::conditional_t<std::is_integral_v<Sum>, uint64_t, Sum>;
  return detail::each<Sums>([&](int i) {
    Working sum = sums[i];
    for (int k = 0; k < Depth; ++k) {
      const auto a = Working(left[i / Columns * Depth + k]);
      const auto b = Working(right[k * Columns + i % Columns]);
      if constexpr (std::is_same_v<Factor, bf16> && std::is_same_v<Sum, float>) {
        sum = detail::flushed_sum(sum, detail::flushed_product(a, b));
      } else {
        sum = sum + a * b;
      }
    }
    return static_cast<Sum>(sum);
  });
#endif
}

}  // namespace npu

#undef HEDDLE_NPU_INLINE
