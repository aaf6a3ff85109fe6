/* Runs the firmware's transaction streams on an XDNA NPU, or on the simulator in its place.
 *
 * A device owns buffers. A context is a share of the device's columns, with a queue that runs
 * streams in the order submitted. A stream names host memory by the absolute addresses that
 * heddle_buffer_address gives, and sets up all the tile state that it needs: none is promised to
 * survive from one submission to the next. Most programs use loader.h, which writes the streams.
 *
 * Lifetime: handles may be freed in any order, and every `free` accepts NULL. What a handle or
 * unfinished work still needs stays alive behind the scenes.
 * Threads: a context, with its streams and submissions, is used by one thread at a time. Different
 * contexts and buffers may be used from different threads.
 * Growth: a struct that the caller fills starts with its own size, and zero is each field's
 * default. A struct that the library fills is handed out by pointer. Both grow only at the end. */
#ifndef HEDDLE_DEVICE_H
#define HEDDLE_DEVICE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "heddle/error.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct heddle_device_list heddle_device_list;
typedef struct heddle_device heddle_device;
typedef struct heddle_buffer heddle_buffer;
typedef struct heddle_context heddle_context;
typedef struct heddle_stream heddle_stream;
typedef struct heddle_submission heddle_submission;

/* ---- Devices ---- */

typedef struct heddle_device_info {
  /* What heddle_device_open takes: "sim", "npu" for the first NPU, "npu:1" for the second. */
  const char* name;
  /* The back end: "sim", "npu", "cpu" or "vulkan". */
  const char* kind;
  /* The compiler's target for this device, such as "npu2". */
  const char* target;
  /* For people, such as "AMD Strix Halo NPU at /dev/accel/accel0". */
  const char* description;
  /* Why "auto" chose this device, or why a listed one is not usable; otherwise empty. */
  const char* reason;
  /* The firmware's version; empty where there is none. */
  const char* firmware;
  bool usable;
  /* Its cycle counts come from a model, and its wall-clock times say nothing about silicon. */
  bool modelled;
  /* Each column has one shim tile in row 0, then the memory tiles, then the compute tiles. */
  uint32_t columns;
  uint32_t memory_rows;
  uint32_t compute_rows;
} heddle_device_info;

/* Lists the devices, best first. NPUs that cannot be used are listed too, with the reason. */
HEDDLE_API heddle_error* heddle_device_list_create(heddle_device_list** list);
/* NULL past the end. Lives as long as the list. */
HEDDLE_API const heddle_device_info* heddle_device_list_get(const heddle_device_list* list,
                                                            size_t index);
HEDDLE_API void heddle_device_list_free(heddle_device_list* list);

typedef struct heddle_device_options {
  size_t size; /* sizeof(heddle_device_options) */
  /* The simulator stops a submission, with an error, after so many cycles. 0: its own limit. */
  uint64_t sim_max_cycles;
  /* Host threads that simulate one submission. 0: its own choice. Results do not depend on it. */
  uint32_t sim_threads;
  /* Once the flag is not zero, the simulator ends its submissions with an error that says where
   * each core was. A signal handler may set it. It must outlive the device's contexts. */
  const volatile int* sim_interrupt;
} heddle_device_options;

/* `name` is a listed name, or "auto" or NULL: an NPU if one is usable, else the simulator.
 * `options` may be NULL. */
HEDDLE_API heddle_error* heddle_device_open(const char* name, const heddle_device_options* options,
                                            heddle_device** device);
/* Lives as long as the handle. */
HEDDLE_API const heddle_device_info* heddle_device_get_info(const heddle_device* device);
HEDDLE_API void heddle_device_free(heddle_device* device);

/* ---- Buffers: host memory that the device's DMA can reach ---- */

/* The buffer is page-aligned, filled with zeros, and mapped for as long as it lives. */
HEDDLE_API heddle_error* heddle_buffer_create(heddle_device* device, uint64_t bytes,
                                              heddle_buffer** buffer);
HEDDLE_API void* heddle_buffer_data(const heddle_buffer* buffer);
HEDDLE_API uint64_t heddle_buffer_size(const heddle_buffer* buffer);
/* The 48-bit address of its first byte, as a shim tile's DMA descriptor must hold it. */
HEDDLE_API uint64_t heddle_buffer_address(const heddle_buffer* buffer);

/* The NPU does not see the host's caches. Flush whatever the host has written (in an output buffer
 * too) before submitting; invalidate what the device has written after waiting, before reading. */
HEDDLE_API heddle_error* heddle_buffer_flush(heddle_buffer* buffer, uint64_t offset,
                                             uint64_t bytes);
HEDDLE_API heddle_error* heddle_buffer_invalidate(heddle_buffer* buffer, uint64_t offset,
                                                  uint64_t bytes);
HEDDLE_API void heddle_buffer_free(heddle_buffer* buffer);

/* ---- Contexts and streams ---- */

/* Admits a context whose streams may use columns 0 to `columns` - 1. */
HEDDLE_API heddle_error* heddle_context_create(heddle_device* device, uint32_t columns,
                                               heddle_context** context);
/* Work that is unfinished when the context, its streams and its submissions have all been freed is
 * abandoned. */
HEDDLE_API void heddle_context_free(heddle_context* context);

/* Copies a transaction stream, header included, to where the firmware reads it. It stays there, to
 * be submitted any number of times. `size` is a multiple of 4. */
HEDDLE_API heddle_error* heddle_stream_create(heddle_context* context, const void* bytes,
                                              size_t size, heddle_stream** stream);
/* Overwrites part of the stream, such as an address. Refused while a submission of this stream is
 * unfinished: keep one stream for each submission in flight. Needs no flush. */
HEDDLE_API heddle_error* heddle_stream_patch(heddle_stream* stream, size_t offset,
                                             const void* bytes, size_t size);
HEDDLE_API void heddle_stream_free(heddle_stream* stream);

/* ---- Submissions ---- */

/* A context holds this many unfinished submissions. One more first waits for the oldest. */
#define HEDDLE_MAX_IN_FLIGHT 4
#define HEDDLE_WAIT_FOREVER UINT64_MAX

/* Queues the stream on its context and returns at once. `buffers` are all those that the stream
 * addresses: they stay alive until it ends, and the simulator refuses an access outside them. */
HEDDLE_API heddle_error* heddle_stream_submit(heddle_stream* stream, heddle_buffer* const* buffers,
                                              size_t buffer_count, heddle_submission** submission);

/* Returns NULL once the submission has succeeded, or why it failed. Running out of time is an error
 * too, but cancels nothing: it may be waited for again. */
HEDDLE_API heddle_error* heddle_submission_wait(heddle_submission* submission,
                                                uint64_t timeout_milliseconds);
/* Whether it has ended, well or badly, so that a wait returns at once. Never blocks. */
HEDDLE_API bool heddle_submission_finished(heddle_submission* submission);

typedef struct heddle_submission_stats {
  /* Host time from the submit until the end was noticed. */
  uint64_t wall_nanoseconds;
  /* The size of the stream. */
  uint64_t stream_bytes;
  /* The fields below are the simulator's, and zero unless this is set. */
  bool modelled;
  /* From the first transfer to completion. */
  uint64_t cycles;
  /* Configuration, before the first transfer. */
  uint64_t setup_cycles;
  /* The compute tiles whose cores ran. */
  uint32_t tile_count;
} heddle_submission_stats;

typedef struct heddle_tile_stats {
  uint32_t column;
  uint32_t row;
  /* Issuing instructions. */
  uint64_t busy_cycles;
  /* Blocked on a lock or a stream. */
  uint64_t wait_cycles;
  /* Held up by a memory bank that something else was using. */
  uint64_t stall_cycles;
} heddle_tile_stats;

/* NULL until a wait has succeeded, and past the last tile. Both live as long as the handle. */
HEDDLE_API const heddle_submission_stats* heddle_submission_get_stats(
    const heddle_submission* submission);
HEDDLE_API const heddle_tile_stats* heddle_submission_get_tile(const heddle_submission* submission,
                                                               size_t index);
/* What the kernels on "cpu" gave to printf, once the submission has ended, well or badly; otherwise
 * empty. A zero byte follows its `size` bytes. `lost` counts the calls that found no room. Either
 * may be NULL. Lives as long as the handle. */
HEDDLE_API const char* heddle_submission_get_printed(const heddle_submission* submission,
                                                     size_t* size, uint64_t* lost);
/* Neither waits nor cancels. */
HEDDLE_API void heddle_submission_free(heddle_submission* submission);

#ifdef __cplusplus
}
#endif

#endif
