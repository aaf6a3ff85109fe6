// A case reads random words and logs what it computes. The host runs it too, and the logs must
// agree.
#pragma once

#include <stdint.h>

enum { kInputWords = 64, kLogEntries = 1023 };

typedef struct Log {
  uint64_t count;
  uint64_t entries[kLogEntries];
} Log;

static inline void log_bits(Log* log, uint64_t bits) {
  if (log->count < kLogEntries) log->entries[log->count] = bits;
  ++log->count;
}

#define LOG(...) log_bits(log, (uint64_t)(__VA_ARGS__))

#ifdef __cplusplus
#define C_LINKAGE extern "C"
#else
#define C_LINKAGE
#endif

#define CASE_FUNCTION(name) \
  C_LINKAGE void name(__attribute__((unused)) const uint32_t* in, Log* log)

#ifdef __HEDDLE__
#define REGISTERED_CASE(name, runs) CASE_FUNCTION(name)
#else
C_LINKAGE void register_case(const char* file, const char* name,
                             void (*function)(const uint32_t*, Log*), int runs);
#define REGISTERED_CASE(name, runs)                            \
  CASE_FUNCTION(name);                                         \
  __attribute__((constructor)) static void register_##name() { \
    register_case(__FILE__, #name, name, runs);                \
  }                                                            \
  CASE_FUNCTION(name)
#endif

#define CASE(name) REGISTERED_CASE(name, 12)
/// For a case that changes static data, which the host keeps from one run to the next.
#define CASE_ONCE(name) REGISTERED_CASE(name, 1)
