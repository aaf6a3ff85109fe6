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

static inline __SIZE_TYPE__ __heddle_strnlen(const char* text, __SIZE_TYPE__ most) {
  __SIZE_TYPE__ length = 0;
  while (length < most && text[length] != 0) ++length;
  return length;
}

static inline char* __heddle_strncat(char* to, const char* from, __SIZE_TYPE__ count) {
  char* end = to + __heddle_strlen(to);
  count = __heddle_strnlen(from, count);
  __builtin_memcpy(end, from, count);
  end[count] = 0;
  return to;
}

static inline const char* __heddle_strrchr(const char* text, int wanted) {
  const char* last = 0;
  do {
    if (*text == (char)wanted) last = text;
  } while (*text++ != 0);
  return last;
}

static inline const char* __heddle_strstr(const char* text, const char* part) {
  const __SIZE_TYPE__ length = __heddle_strlen(part);
  for (; __heddle_strncmp(text, part, length) != 0; ++text) {
    if (*text == 0) return 0;
  }
  return text;
}

static inline __SIZE_TYPE__ __heddle_strspn(const char* text, const char* set) {
  __SIZE_TYPE__ length = 0;
  while (text[length] != 0 && __heddle_strchr(set, text[length])) ++length;
  return length;
}

static inline __SIZE_TYPE__ __heddle_strcspn(const char* text, const char* set) {
  __SIZE_TYPE__ length = 0;
  while (!__heddle_strchr(set, text[length])) ++length;
  return length;
}

static inline const char* __heddle_strpbrk(const char* text, const char* set) {
  text += __heddle_strcspn(text, set);
  return *text != 0 ? text : 0;
}

static inline char* __heddle_strtok(char* text, const char* separators) {
  static char* rest;
  if (!text) text = rest;
  if (!text) return 0;
  text += __heddle_strspn(text, separators);
  rest = text + __heddle_strcspn(text, separators);
  if (rest == text) return 0;
  if (*rest != 0) *rest++ = 0;
  return text;
}

/* <cctype>, in the "C" locale. */
static inline int __heddle_isdigit(int c) { return (unsigned)c - '0' < 10; }
static inline int __heddle_isupper(int c) { return (unsigned)c - 'A' < 26; }
static inline int __heddle_islower(int c) { return (unsigned)c - 'a' < 26; }
static inline int __heddle_isalpha(int c) { return __heddle_islower(c | 32); }
static inline int __heddle_isalnum(int c) { return __heddle_isalpha(c) | __heddle_isdigit(c); }
static inline int __heddle_isxdigit(int c) { return __heddle_isdigit(c) | ((c | 32u) - 'a' < 6); }
static inline int __heddle_isspace(int c) { return c == ' ' || (unsigned)c - '\t' < 5; }
static inline int __heddle_isblank(int c) { return c == ' ' || c == '\t'; }
static inline int __heddle_iscntrl(int c) { return (unsigned)c < ' ' || c == 127; }
static inline int __heddle_isprint(int c) { return (unsigned)c - ' ' < 95; }
static inline int __heddle_isgraph(int c) { return (unsigned)c - '!' < 94; }
static inline int __heddle_ispunct(int c) { return __heddle_isgraph(c) & !__heddle_isalnum(c); }
static inline int __heddle_tolower(int c) { return __heddle_isupper(c) ? c + 32 : c; }
static inline int __heddle_toupper(int c) { return __heddle_islower(c) ? c - 32 : c; }

/* <cstdlib> */
#define __HEDDLE_DIVIDE(name, integer)                                        \
  typedef struct { integer quot, rem; } __heddle_##name##_t;                  \
  static inline __heddle_##name##_t __heddle_##name(integer a, integer b) {   \
    return (__heddle_##name##_t){a / b, a % b};                               \
  }
__HEDDLE_DIVIDE(div, int)
__HEDDLE_DIVIDE(ldiv, long)
__HEDDLE_DIVIDE(lldiv, long)
#undef __HEDDLE_DIVIDE

static inline int __heddle_digit_value(int c) {
  return __heddle_isdigit(c) ? c - '0' : __heddle_isalpha(c) ? (c | 32) - 'a' + 10 : 36;
}

static inline long __heddle_read_integer(const char* text, char** end, int base, int is_signed) {
  const char* next = text;
  while (__heddle_isspace(*next)) ++next;
  const int is_negative = *next == '-';
  next += is_negative || *next == '+';
  if (base % 16 == 0 && base != 32 && next[0] == '0' && (next[1] | 32) == 'x' && __heddle_isxdigit(next[2])) {
    next += 2;
    base = 16;
  }
  if (base == 0) base = *next == '0' ? 8 : 10;
  const unsigned long most = is_signed ? __LONG_MAX__ + (unsigned long)is_negative : -1;
  unsigned long size = 0;
  int overflows = 0;
  for (int digit; (digit = __heddle_digit_value(*next)) < base; text = ++next) {
    overflows |= __builtin_mul_overflow(size, (unsigned)base, &size);
    overflows |= __builtin_add_overflow(size, (unsigned)digit, &size) || size > most;
  }
  if (end) *end = (char*)text;
  return overflows ? most : is_negative ? -size : size;
}

#define __HEDDLE_READ(name, is_signed)                                              \
  static inline long __heddle_##name(const char* text, char** end, int base) {      \
    return __heddle_read_integer(text, end, base, is_signed);                       \
  }
__HEDDLE_READ(strtol, 1)
__HEDDLE_READ(strtoll, 1)
__HEDDLE_READ(strtoul, 0)
__HEDDLE_READ(strtoull, 0)
#undef __HEDDLE_READ

static inline long __heddle_atol(const char* text) { return __heddle_strtol(text, 0, 10); }
static inline long __heddle_atoll(const char* text) { return __heddle_atol(text); }
static inline int __heddle_atoi(const char* text) { return __heddle_atol(text); }

typedef int (*__heddle_order)(const void*, const void*);

/* Shell's sort, which is short and needs no stack. */
static inline void __heddle_qsort(void* items, __SIZE_TYPE__ count, __SIZE_TYPE__ size, __heddle_order order) {
  for (__SIZE_TYPE__ gap = count; gap > 1;) {
    gap = gap / 3 + 1;
    for (__SIZE_TYPE__ last = gap; last < count; ++last) {
      for (__SIZE_TYPE__ i = last; i >= gap; i -= gap) {
        char* const right = (char*)items + i * size;
        char* const left = right - gap * size;
        if (order(left, right) <= 0) break;
        for (__SIZE_TYPE__ byte = 0; byte < size; ++byte) {
          const char held = left[byte];
          left[byte] = right[byte];
          right[byte] = held;
        }
      }
    }
  }
}

static inline const void* __heddle_bsearch(const void* key, const void* items, __SIZE_TYPE__ count,
                                           __SIZE_TYPE__ size, __heddle_order order) {
  while (count > 0) {
    const char* const middle = (const char*)items + count / 2 * size;
    const int side = order(key, middle);
    if (side == 0) return middle;
    if (side > 0) items = middle + size;
    count = (count - (side > 0)) / 2;
  }
  return 0;
}

/* GNU's additions to <cmath>. */
static inline float __heddle_exp10f(float x) { return __builtin_powf(10, x); }
static inline double __heddle_exp10(double x) { return __builtin_pow(10, x); }
static inline void __heddle_sincosf(float x, float* s, float* c) { *s = __builtin_sinf(x), *c = __builtin_cosf(x); }
static inline void __heddle_sincos(double x, double* s, double* c) { *s = __builtin_sin(x), *c = __builtin_cos(x); }

/* The upper half of an unsigned 128-bit product. */
static inline __UINT64_TYPE__ __heddle_multiply_high(__UINT64_TYPE__ a, __UINT64_TYPE__ b) {
  const __UINT64_TYPE__ a_low = a & 0xffffffff, b_low = b & 0xffffffff;
  const __UINT64_TYPE__ first = (a >> 32) * b_low + (a_low * b_low >> 32);
  const __UINT64_TYPE__ second = a_low * (b >> 32) + (first & 0xffffffff);
  return (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32);
}

/* `__int128`, as its lower and upper half. */
typedef unsigned long __wide __attribute__((vector_size(16)));

static inline __wide __heddle_wide_add(__wide a, __wide b) {
  return (__wide){a[0] + b[0], a[1] + b[1] + (a[0] + b[0] < a[0])};
}

static inline __wide __heddle_wide_subtract(__wide a, __wide b) {
  return (__wide){a[0] - b[0], a[1] - b[1] - (a[0] < b[0])};
}

static inline __wide __heddle_wide_negate(__wide a) { return (__wide){-a[0], ~a[1] + (a[0] == 0)}; }

static inline __wide __heddle_wide_size(__wide a, int is_signed) {
  return is_signed && (long)a[1] < 0 ? __heddle_wide_negate(a) : a;
}

static inline __wide __heddle_wide_multiply(__wide a, __wide b) {
  return (__wide){a[0] * b[0], __heddle_multiply_high(a[0], b[0]) + a[0] * b[1] + a[1] * b[0]};
}

static inline __wide __heddle_wide_shift_left(__wide a, unsigned long count) {
  if (count >= 64) return (__wide){0, a[0] << (count - 64)};
  return (__wide){a[0] << count, a[1] << count | a[0] >> 1 >> (63 - count)};
}

static inline __wide __heddle_wide_shift_right(__wide a, unsigned long count, int is_signed) {
  const unsigned long fill = is_signed ? (long)a[1] >> 63 : 0;
  const unsigned long upper = ((a[1] ^ fill) >> count % 64) ^ fill;
  if (count >= 64) return (__wide){upper, fill};
  return (__wide){a[0] >> count | a[1] << 1 << (63 - count), upper};
}

static inline int __heddle_wide_compare(__wide a, __wide b, int is_signed) {
  if (a[1] == b[1]) return (a[0] > b[0]) - (a[0] < b[0]);
  return (is_signed ? (long)a[1] < (long)b[1] : a[1] < b[1]) ? -1 : 1;
}

static inline __wide __heddle_wide_divide(__wide a, __wide b, int is_signed, int wants_rest) {
  const __wide divisor = __heddle_wide_size(b, is_signed);
  __wide digits = __heddle_wide_size(a, is_signed), rest = {0, 0};
  for (int i = 0; i < 128; ++i) {
    rest = __heddle_wide_add(rest, rest) | (__wide){digits[1] >> 63, 0};
    digits = __heddle_wide_add(digits, digits);
    if (__heddle_wide_compare(rest, divisor, 0) < 0) continue;
    rest = __heddle_wide_subtract(rest, divisor);
    digits |= (__wide){1, 0};
  }
  const __wide size = wants_rest ? rest : digits;
  return is_signed && (long)(wants_rest ? a[1] : a[1] ^ b[1]) < 0 ? __heddle_wide_negate(size) : size;
}

static inline __wide __heddle_wide_from_double(double x) {
  const unsigned long upper = (unsigned long)(__builtin_fabs(x) * 0x1p-64);
  const __wide size = {(unsigned long)(__builtin_fabs(x) - (double)upper * 0x1p64), upper};
  return x < 0 ? __heddle_wide_negate(size) : size;
}

/* The top 64 bits, with the lowest set if any below are, round as the whole number does. */
#define __HEDDLE_TO(real, f)                                                            \
  static inline real __heddle_wide_to_##real(__wide a, int is_signed) {               \
    const __wide size = __heddle_wide_size(a, is_signed);                             \
    const int excess = size[1] != 0 ? 64 - __builtin_clzl(size[1]) : 0;             \
    const int is_inexact = excess != 0 && size[0] << (64 - excess) != 0;            \
    const real top = (real)(__heddle_wide_shift_right(size, excess, 0)[0] | is_inexact); \
    return __builtin_ldexp##f(is_signed && (long)a[1] < 0 ? -top : top, excess);    \
  }
__HEDDLE_TO(float, f)
__HEDDLE_TO(double, )
#undef __HEDDLE_TO
)library"
