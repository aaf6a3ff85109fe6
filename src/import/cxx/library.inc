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
)library"
