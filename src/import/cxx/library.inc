// The C library functions that are no single operation. This text comes before every source, as C or
// as C++. A call to `name` or `__builtin_name` goes to `__heddle_name`, which is imported on use.
R"library(
#pragma GCC system_header

static inline int __heddle_memcmp(const void* left, const void* right, __SIZE_TYPE__ count) {
  for (__SIZE_TYPE__ i = 0; i < count; ++i) {
    const int difference = ((const unsigned char*)left)[i] - ((const unsigned char*)right)[i];
    if (difference != 0) return difference;
  }
  return 0;
}

static inline const void* __heddle_memchr(const void* start, int wanted, __SIZE_TYPE__ count) {
  for (const char* next = (const char*)start; count > 0; ++next, --count) {
    if (*next == (char)wanted) return next;
  }
  return 0;
}

static inline __SIZE_TYPE__ __heddle_strlen(const char* text) {
  __SIZE_TYPE__ length = 0;
  while (text[length] != 0) ++length;
  return length;
}

static inline int __heddle_strncmp(const char* left, const char* right, __SIZE_TYPE__ count) {
  for (; count > 0; ++left, ++right, --count) {
    if (*left != *right || *left == 0) return (unsigned char)*left - (unsigned char)*right;
  }
  return 0;
}

static inline int __heddle_strcmp(const char* left, const char* right) {
  return __heddle_strncmp(left, right, __SIZE_MAX__);
}

static inline const char* __heddle_strchr(const char* text, int wanted) {
  return (const char*)__heddle_memchr(text, wanted, __heddle_strlen(text) + 1);
}

static inline char* __heddle_strcpy(char* to, const char* from) {
  return (char*)__builtin_memcpy(to, from, __heddle_strlen(from) + 1);
}

static inline char* __heddle_strncpy(char* to, const char* from, __SIZE_TYPE__ count) {
  for (__SIZE_TYPE__ i = 0; i < count; ++i) to[i] = *from != 0 ? *from++ : 0;
  return to;
}

static inline char* __heddle_strcat(char* to, const char* from) {
  __heddle_strcpy(to + __heddle_strlen(to), from);
  return to;
}

/* The upper half of an unsigned 128-bit product. */
static inline __UINT64_TYPE__ __heddle_multiply_high(__UINT64_TYPE__ a, __UINT64_TYPE__ b) {
  const __UINT64_TYPE__ a_low = a & 0xffffffff, b_low = b & 0xffffffff;
  const __UINT64_TYPE__ first = (a >> 32) * b_low + (a_low * b_low >> 32);
  const __UINT64_TYPE__ second = a_low * (b >> 32) + (first & 0xffffffff);
  return (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32);
}

/* From `whole` on, every number of the type is an integer. Scaling by two and subtracting numbers
   within a factor of two are exact, and so is `fmod`. */
#define __HEDDLE_ROUNDING(real, integer, f, whole)                                          \
  static inline real __heddle_trunc##f(real x) {                                            \
    return __builtin_fabs##f(x) < whole ? __builtin_copysign##f((real)(integer)x, x) : x;   \
  }                                                                                         \
  static inline real __heddle_floor##f(real x) {                                            \
    const real cut = __heddle_trunc##f(x);                                                  \
    return cut > x ? cut - 1 : cut;                                                         \
  }                                                                                         \
  static inline real __heddle_ceil##f(real x) { return -__heddle_floor##f(-x); }            \
  static inline real __heddle_round##f(real x) {                                            \
    const real cut = __heddle_trunc##f(x);                                                  \
    return __builtin_fabs##f(x - cut) >= (real)0.5 ? cut + __builtin_copysign##f(1, x) : cut; \
  }                                                                                         \
  static inline real __heddle_rint##f(real x) {                                             \
    const real size = __builtin_fabs##f(x);                                                 \
    return size < whole ? __builtin_copysign##f(size + whole - whole, x) : x;               \
  }                                                                                         \
  static inline real __heddle_nearbyint##f(real x) { return __heddle_rint##f(x); }          \
  static inline long __heddle_lround##f(real x) { return (long)__heddle_round##f(x); }      \
  static inline long __heddle_llround##f(real x) { return (long)__heddle_round##f(x); }     \
  static inline long __heddle_lrint##f(real x) { return (long)__heddle_rint##f(x); }        \
  static inline long __heddle_llrint##f(real x) { return (long)__heddle_rint##f(x); }       \
  static inline real __heddle_fmod##f(real x, real y) {                                     \
    real rest = __builtin_fabs##f(x);                                                       \
    const real divisor = __builtin_fabs##f(y);                                              \
    if (!(divisor > 0) || !__builtin_isfinite(x)) return x * y / (x * y);                   \
    if (rest < divisor) return x;                                                           \
    real multiple = divisor;                                                                \
    while (multiple * 2 <= rest) multiple *= 2;                                             \
    for (; multiple >= divisor; multiple /= 2) {                                            \
      if (rest >= multiple) rest -= multiple;                                               \
    }                                                                                       \
    return __builtin_copysign##f(rest, x);                                                  \
  }
__HEDDLE_ROUNDING(float, int, f, 0x1p23f)
__HEDDLE_ROUNDING(double, long, , 0x1p52)
#undef __HEDDLE_ROUNDING
)library"
