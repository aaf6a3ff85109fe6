/* Finds out why an invocation is wrong or slow.
 *
 * With none of this, an error from heddle_invocation_wait still names the worker, the tile and the
 * source line, and a failed assertion is such an error. What follows adds checks and records. They
 * slow the simulator down, but change no result and no cycle count. */
#ifndef HEDDLE_DEBUG_H
#define HEDDLE_DEBUG_H

#include <stddef.h>
#include <stdint.h>

#include "heddle/loader.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
  /* An access outside its buffer and a stack overflow are errors, which list the calls that led
   * there. Other devices than the simulator ignore this one. */
  HEDDLE_DEBUG_CHECKS = 1,
  HEDDLE_DEBUG_PROFILE = 2,
  HEDDLE_DEBUG_TRACE = 4
};

/* Sets the HEDDLE_DEBUG_ bits for later submissions. At first none is set. */
HEDDLE_API heddle_error* heddle_invocation_set_debug(heddle_invocation* invocation, uint32_t bits);

/* The rest describe the last submission, once a wait has seen it end, well or badly. What they give
 * lives until the next submit, or the next call of the same function. */

typedef struct heddle_printed {
  /* What the workers printed, by stage and then by lane. A zero byte follows it. */
  const char* text;
  size_t size;
  /* Calls of printf that found their worker's log full. */
  uint64_t lost;
} heddle_printed;

HEDDLE_API heddle_printed heddle_invocation_printed(const heddle_invocation* invocation);

/* A timeline in Chrome's trace event format, which Perfetto opens. */
HEDDLE_API heddle_error* heddle_invocation_trace(heddle_invocation* invocation, const char** json);

typedef struct heddle_profile_line {
  /* Empty and 0 for code without a source line. A library's time counts for its caller's line. */
  const char* file;
  uint32_t line;
  const char* function;
  /* As in heddle_tile_stats, summed over the tiles. */
  uint64_t busy_cycles;
  uint64_t stall_cycles;
  uint64_t wait_cycles;
} heddle_profile_line;

/* The lines that ran, those with the most busy and stalled cycles first. */
HEDDLE_API heddle_error* heddle_invocation_profile(heddle_invocation* invocation,
                                                   const heddle_profile_line** lines,
                                                   size_t* count);

#ifdef __cplusplus
}
#endif

#endif
