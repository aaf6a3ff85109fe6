// The functions of heddle/device.h: they check their arguments and hand the work on.
#include <algorithm>

#include "device/catalogue.h"
#include "device/observed.h"
#include "device/queue.h"
#include "heddle/device.h"
#include "support/c_error.h"
#include "support/c_options.h"

using namespace heddle;
using namespace heddle::device;

struct heddle_device_list {
  std::vector<Description> descriptions;
  std::vector<heddle_device_info> infos;
};

struct heddle_device {
  OpenDevice open;
  heddle_device_info info;
};

struct heddle_buffer {
  std::shared_ptr<Device> device;
  std::shared_ptr<Buffer> buffer;
  /// As asked for. The memory goes on to the end of a word, since DMA reads no less.
  uint64_t size;
};

struct heddle_context {
  std::shared_ptr<Device> device;
  std::shared_ptr<Queue> queue;
  size_t most_stream_bytes;
};

struct heddle_stream {
  heddle_context context;
  std::shared_ptr<Stream> stream;
};

struct heddle_submission {
  std::shared_ptr<Queue> queue;
  std::shared_ptr<const Submission> submission;
};

namespace {

constexpr uint64_t kMaxBufferBytes = uint64_t{16} << 30;
/// Half of the memory that the NPU's firmware can read streams from.
constexpr size_t kMaxStreamBytes = size_t{32} << 20;
/// On a CPU or a GPU, a stream holds a whole image.
constexpr size_t kMaxLaunchBytes = size_t{256} << 20;
/// The driver takes 4,095 objects with a command, and the stream is one.
constexpr size_t kMaxBuffersPerSubmission = 4094;

/// Points into `description`.
heddle_device_info info_of(const Description& description) {
  return {.name = description.name.c_str(),
          .kind = description.kind.c_str(),
          .target = description.target.c_str(),
          .description = description.text.c_str(),
          .reason = description.reason.c_str(),
          .firmware = description.firmware.c_str(),
          .usable = description.usable,
          .modelled = description.modelled,
          .columns = description.columns,
          .memory_rows = description.memory_rows,
          .compute_rows = description.compute_rows};
}

template <typename... Pointers>
Status require_pointers(const char* function, Pointers... pointers) {
  if ((!pointers || ...)) return Error("{} was given a null pointer", function);
  return {};
}

Status check_range(const char* what, uint64_t offset, uint64_t size, uint64_t limit) {
  if (offset <= limit && size <= limit - offset) return {};
  return Error("{} bytes at offset {} lie outside a {} of {} bytes", size, offset, what, limit);
}

heddle_error* synchronize(const char* function, heddle_buffer* buffer, uint64_t offset,
                          uint64_t size) {
  return c_api_call([&]() -> Status {
    HEDDLE_TRY(require_pointers(function, buffer));
    HEDDLE_TRY(check_range("buffer", offset, size, buffer->size));
    return size == 0 ? Status() : buffer->buffer->synchronize(offset, size);
  });
}

Result<Job> job_of(const heddle_stream& stream, std::span<heddle_buffer* const> buffers) {
  Job job{.stream = stream.stream};
  for (size_t i = 0; i < buffers.size(); ++i) {
    if (buffers[i] == nullptr) return Error("buffer {} of the submission is null", i);
    if (buffers[i]->device != stream.context.device) {
      return Error("buffer {} of the submission belongs to another device", i);
    }
    if (std::count(job.buffers.begin(), job.buffers.end(), buffers[i]->buffer) == 0) {
      job.buffers.push_back(buffers[i]->buffer);
    }
  }
  return job;
}

Deadline deadline_after(uint64_t milliseconds) {
  constexpr uint64_t kCentury = uint64_t{100} * 365 * 24 * 3600 * 1000;
  if (milliseconds > kCentury) return kForever;
  return Clock::now() + std::chrono::milliseconds(milliseconds);
}

const Outcome* success_of(const heddle_submission* submission) {
  const std::optional<Outcome>& outcome = submission->submission->outcome;
  return outcome && outcome->status.ok() ? &*outcome : nullptr;
}

}  // namespace

heddle_error* heddle_device_list_create(heddle_device_list** list) {
  return c_api_call([&]() -> Status {
    HEDDLE_TRY(require_pointers("heddle_device_list_create", list));
    auto result = std::make_unique<heddle_device_list>();
    result->descriptions = list_devices();
    for (const Description& device : result->descriptions) result->infos.push_back(info_of(device));
    *list = result.release();
    return {};
  });
}

const heddle_device_info* heddle_device_list_get(const heddle_device_list* list, size_t index) {
  return index < list->infos.size() ? &list->infos[index] : nullptr;
}

void heddle_device_list_free(heddle_device_list* list) { delete list; }

heddle_error* heddle_device_open(const char* name, const heddle_device_options* options,
                                 heddle_device** device) {
  return c_api_call([&]() -> Status {
    HEDDLE_TRY(require_pointers("heddle_device_open", device));
    const heddle_device_options settings =
        HEDDLE_TRY(read_c_options(options, "heddle_device_options"));
    OpenDevice open = HEDDLE_TRY(open_device(name != nullptr ? name : "auto", settings));
    *device = new heddle_device{.open = std::move(open)};
    (*device)->info = info_of((*device)->open.description);
    return {};
  });
}

const heddle_device_info* heddle_device_get_info(const heddle_device* device) {
  return &device->info;
}

void heddle_device_free(heddle_device* device) { delete device; }

heddle_error* heddle_buffer_create(heddle_device* device, uint64_t bytes, heddle_buffer** buffer) {
  return c_api_call([&]() -> Status {
    HEDDLE_TRY(require_pointers("heddle_buffer_create", device, buffer));
    if (bytes == 0 || bytes > kMaxBufferBytes) {
      return Error("a buffer has from 1 to {} bytes, not {}", kMaxBufferBytes, bytes);
    }
    auto created = HEDDLE_TRY(device->open.device->create_buffer(align_up(bytes, 4)));
    *buffer = new heddle_buffer{device->open.device, std::move(created), bytes};
    return {};
  });
}

void* heddle_buffer_data(const heddle_buffer* buffer) { return buffer->buffer->bytes().data(); }

uint64_t heddle_buffer_size(const heddle_buffer* buffer) { return buffer->size; }

uint64_t heddle_buffer_address(const heddle_buffer* buffer) { return buffer->buffer->address(); }

heddle_error* heddle_buffer_flush(heddle_buffer* buffer, uint64_t offset, uint64_t bytes) {
  return synchronize(__func__, buffer, offset, bytes);
}

heddle_error* heddle_buffer_invalidate(heddle_buffer* buffer, uint64_t offset, uint64_t bytes) {
  return synchronize(__func__, buffer, offset, bytes);
}

void heddle_buffer_free(heddle_buffer* buffer) { delete buffer; }

heddle_error* heddle_context_create(heddle_device* device, uint32_t columns,
                                    heddle_context** context) {
  return c_api_call([&]() -> Status {
    HEDDLE_TRY(require_pointers("heddle_context_create", device, context));
    if (columns == 0 || columns > device->info.columns) {
      return Error("a context on device '{}' has from 1 to {} columns, not {}", device->info.name,
                   device->info.columns, columns);
    }
    auto queue = std::make_shared<Queue>(HEDDLE_TRY(device->open.device->create_context(columns)));
    const size_t most = device->info.compute_rows != 0 ? kMaxStreamBytes : kMaxLaunchBytes;
    *context = new heddle_context{device->open.device, std::move(queue), most};
    return {};
  });
}

void heddle_context_free(heddle_context* context) { delete context; }

heddle_error* heddle_stream_create(heddle_context* context, const void* bytes, size_t size,
                                   heddle_stream** stream) {
  return c_api_call([&]() -> Status {
    HEDDLE_TRY(require_pointers("heddle_stream_create", context, stream));
    if (size == 0 || size % 4 != 0 || size > context->most_stream_bytes) {
      return Error("a stream is a whole number of 32-bit words, from 4 to {} bytes, not {}",
                   context->most_stream_bytes, size);
    }
    HEDDLE_TRY(require_pointers("heddle_stream_create", bytes));
    auto created = HEDDLE_TRY(context->device->create_stream(size));
    HEDDLE_TRY(created->write(0, {static_cast<const uint8_t*>(bytes), size}));
    *stream = new heddle_stream{*context, std::move(created)};
    return {};
  });
}

heddle_error* heddle_stream_patch(heddle_stream* stream, size_t offset, const void* bytes,
                                  size_t size) {
  return c_api_call([&]() -> Status {
    HEDDLE_TRY(require_pointers("heddle_stream_patch", stream, bytes));
    HEDDLE_TRY(check_range("stream", offset, size, stream->stream->size()));
    if (HEDDLE_TRY(stream->context.queue->is_running(*stream->stream))) {
      return Error("a stream cannot be patched while a submission of it is unfinished")
          .hint("wait for it first, or keep one stream for each submission in flight");
    }
    if (size == 0) return {};
    return stream->stream->write(offset, {static_cast<const uint8_t*>(bytes), size});
  });
}

void heddle_stream_free(heddle_stream* stream) { delete stream; }

heddle_error* heddle_stream_submit(heddle_stream* stream, heddle_buffer* const* buffers,
                                   size_t buffer_count, heddle_submission** submission) {
  return submit_observed(stream, buffers, buffer_count, nullptr, submission);
}

heddle_error* heddle::device::submit_observed(heddle_stream* stream, heddle_buffer* const* buffers,
                                              size_t buffer_count,
                                              const std::shared_ptr<sim::Observer>& observer,
                                              heddle_submission** submission) {
  return c_api_call([&]() -> Status {
    HEDDLE_TRY(require_pointers("heddle_stream_submit", stream, submission));
    if (buffer_count > 0) HEDDLE_TRY(require_pointers("heddle_stream_submit", buffers));
    if (buffer_count > kMaxBuffersPerSubmission) {
      return Error("a submission has at most {} buffers, not {}", kMaxBuffersPerSubmission,
                   buffer_count);
    }
    Job job = HEDDLE_TRY(job_of(*stream, {buffers, buffer_count}));
    job.observer = observer;
    auto result = std::make_unique<heddle_submission>();
    result->queue = stream->context.queue;
    result->submission = HEDDLE_TRY(result->queue->submit(std::move(job)));
    *submission = result.release();
    return {};
  });
}

heddle_error* heddle_submission_wait(heddle_submission* submission, uint64_t timeout_milliseconds) {
  return c_api_call([&]() -> Status {
    HEDDLE_TRY(require_pointers("heddle_submission_wait", submission));
    const Deadline deadline = deadline_after(timeout_milliseconds);
    if (!HEDDLE_TRY(submission->queue->wait(*submission->submission, deadline))) {
      return Error("the device did not finish within {} ms", timeout_milliseconds);
    }
    return submission->submission->outcome->status;
  });
}

bool heddle_submission_finished(heddle_submission* submission) {
  // A device that cannot be asked counts as finished: the wait then reports why.
  bool finished = true;
  heddle_error_free(c_api_call([&]() -> Status {
    finished = HEDDLE_TRY(submission->queue->wait(*submission->submission, kNoWait));
    return {};
  }));
  return finished;
}

const heddle_submission_stats* heddle_submission_get_stats(const heddle_submission* submission) {
  const Outcome* outcome = success_of(submission);
  return outcome != nullptr ? &outcome->stats : nullptr;
}

const heddle_tile_stats* heddle_submission_get_tile(const heddle_submission* submission,
                                                    size_t index) {
  const Outcome* outcome = success_of(submission);
  return outcome != nullptr && index < outcome->tiles.size() ? &outcome->tiles[index] : nullptr;
}

const char* heddle_submission_get_printed(const heddle_submission* submission, size_t* size,
                                          uint64_t* lost) {
  const bool has_ended = submission != nullptr && submission->submission->outcome;
  const Outcome* outcome = has_ended ? &*submission->submission->outcome : nullptr;
  if (size != nullptr) *size = has_ended ? outcome->printed.size() : 0;
  if (lost != nullptr) *lost = has_ended ? outcome->lost_prints : 0;
  return has_ended ? outcome->printed.c_str() : "";
}

void heddle_submission_free(heddle_submission* submission) { delete submission; }
