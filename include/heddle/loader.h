/* Runs compiled images on a device.
 *
 *   image       the checked content of a compiled file, of any target; needs no device
 *   kernel      an image admitted to a device: it holds the context and its queue
 *   invocation  a kernel with its arguments bound, ready to be submitted any number of times
 *
 * Nothing is allocated on the device between submissions. To overlap the host's work with the
 * device's, make two invocations of one kernel, each with its own buffers, and alternate them.
 *
 * Lifetime, threads and growth are as in device.h, with two more rules: a device is still open
 * when an invocation is created on it, and a buffer outlives the invocations that it is bound to.
 * A kernel and its invocations are used by one thread at a time; an image may be shared freely. */
#ifndef HEDDLE_LOADER_H
#define HEDDLE_LOADER_H

#include <stddef.h>
#include <stdint.h>

#include "heddle/device.h"
#include "heddle/error.h"
#include "heddle/parameter.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct heddle_image heddle_image;
typedef struct heddle_kernel heddle_kernel;
typedef struct heddle_invocation heddle_invocation;

/* ---- Images ---- */

/* Checks and copies the bytes. */
HEDDLE_API heddle_error* heddle_image_open(const void* bytes, size_t size, heddle_image** image);
HEDDLE_API heddle_error* heddle_image_open_file(const char* path, heddle_image** image);
HEDDLE_API void heddle_image_free(heddle_image* image);

typedef struct heddle_image_info {
  /* The name of the pipeline or function. */
  const char* entry;
  /* Otherwise it is a plain function, which runs once on one tile. */
  bool is_pipeline;
  uint32_t columns;
  uint32_t worker_count;
  uint32_t parameter_count;
  uint32_t result_count;
  /* Workers, memory maps and routes, as `heddle inspect --json` prints them. */
  const char* plan_json;
  /* As compiler.h names it. A device runs the images of its own target. */
  const char* target;
} heddle_image_info;

/* These live as long as the handle. A parameter or result past the last is NULL. */
HEDDLE_API const heddle_image_info* heddle_image_get_info(const heddle_image* image);
HEDDLE_API const heddle_parameter_info* heddle_image_get_parameter(const heddle_image* image,
                                                                   size_t index);
HEDDLE_API const heddle_parameter_info* heddle_image_get_result(const heddle_image* image,
                                                                size_t index);

/* ---- Kernels ---- */

HEDDLE_API heddle_error* heddle_kernel_load(heddle_device* device, const heddle_image* image,
                                            heddle_kernel** kernel);
HEDDLE_API void heddle_kernel_free(heddle_kernel* kernel);

/* ---- Invocations ---- */

typedef struct heddle_argument {
  /* NULL for a scalar. */
  heddle_buffer* buffer;
  /* The part of the buffer that is bound. A pipeline needs an offset that is a multiple of 4. The
   * parts that a plain function gets must not overlap. */
  uint64_t offset;
  uint64_t bytes;
  /* A scalar's bits. Those beyond its type are ignored. */
  uint64_t value;
} heddle_argument;

/* Takes one argument for each parameter, in order. */
HEDDLE_API heddle_error* heddle_invocation_create(heddle_kernel* kernel,
                                                  const heddle_argument* arguments, size_t count,
                                                  heddle_invocation** invocation);
/* Replaces the arguments of an invocation that is not in flight. A failure changes nothing. */
HEDDLE_API heddle_error* heddle_invocation_bind(heddle_invocation* invocation,
                                                const heddle_argument* arguments, size_t count);

/* Queues the invocation and returns at once. The loader flushes and invalidates the buffers; leave
 * them alone until the wait returns. An invocation is in flight once at a time. */
HEDDLE_API heddle_error* heddle_invocation_submit(heddle_invocation* invocation);
/* Returns NULL once the outputs are readable. After a time-out it is still in flight. */
HEDDLE_API heddle_error* heddle_invocation_wait(heddle_invocation* invocation,
                                                uint64_t timeout_milliseconds);
/* Whether its last submission has ended, well or badly. Never blocks. */
HEDDLE_API bool heddle_invocation_finished(heddle_invocation* invocation);

/* The rest describe the last submission, once a wait for it has succeeded. */

/* The bits of a plain function's result, zero-extended. */
HEDDLE_API uint64_t heddle_invocation_result(const heddle_invocation* invocation, size_t index);
/* What the device read from host memory, and what it wrote there. */
HEDDLE_API uint64_t heddle_invocation_input_bytes(const heddle_invocation* invocation);
HEDDLE_API uint64_t heddle_invocation_output_bytes(const heddle_invocation* invocation);
/* For heddle_submission_get_stats and heddle_submission_get_tile. Lives until the next submit. */
HEDDLE_API const heddle_submission* heddle_invocation_submission(
    const heddle_invocation* invocation);

/* Neither waits nor cancels. */
HEDDLE_API void heddle_invocation_free(heddle_invocation* invocation);

#ifdef __cplusplus
}
#endif

#endif
