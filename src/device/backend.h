// What a back end of heddle/device.h supplies. The C API has checked every size and range before it
// calls here, and Queue keeps the order and the lifetimes, so a back end only moves bytes and work.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "heddle/device.h"
#include "support/bits.h"
#include "support/error.h"

namespace heddle::sim {
class Observer;
}

namespace heddle::device {

using Clock = std::chrono::steady_clock;
using Deadline = Clock::time_point;

constexpr Deadline kNoWait{};
constexpr Deadline kForever = Deadline::max();

constexpr uint64_t kPageBytes = 4096;
constexpr size_t kMaxInFlight = HEDDLE_MAX_IN_FLIGHT;

/// heddle_device_info, with strings of its own.
struct Description {
  std::string name;
  std::string kind;
  std::string target;
  std::string text;
  std::string reason;
  std::string firmware;
  bool usable = false;
  bool modelled = false;
  uint32_t columns = 0;
  uint32_t memory_rows = 0;
  uint32_t compute_rows = 0;
};

class Buffer {
 public:
  virtual ~Buffer() = default;

  virtual std::span<uint8_t> bytes() const = 0;
  virtual uint64_t address() const = 0;
  /// Writes the host's cached copy of a range back and drops it, which serves both directions.
  virtual Status synchronize(uint64_t offset, uint64_t size) = 0;
};

class Stream {
 public:
  virtual ~Stream() = default;

  virtual size_t size() const = 0;
  /// Makes the bytes visible to the device.
  virtual Status write(size_t offset, ByteSpan bytes) = 0;
};

/// One run of a stream. All its parts come from one device, and no buffer is listed twice.
struct Job {
  std::shared_ptr<Stream> stream;
  std::vector<std::shared_ptr<Buffer>> buffers;
  /// May be null. Only the simulator has anything to tell it.
  std::shared_ptr<sim::Observer> observer;
};

/// How a job ended.
struct Outcome {
  Status status;
  /// Only the modelled part is the back end's to fill.
  heddle_submission_stats stats{};
  std::vector<heddle_tile_stats> tiles;
  /// What kernels gave to a C library, and how many of their calls found no room.
  std::string printed;
  uint64_t lost_prints = 0;
};

/// Its destructor stops whatever it is running.
class Context {
 public:
  virtual ~Context() = default;

  /// Fewer than kMaxInFlight jobs are unretired. `job` stays in place until it is retired.
  virtual Status submit(const Job& job) = 0;
  /// Retires the oldest job, or gives nothing if it has not ended by `deadline`. An error is one of
  /// waiting, and retires nothing.
  virtual Result<std::optional<Outcome>> retire(Deadline deadline) = 0;
};

/// What it creates may outlive it.
class Device {
 public:
  virtual ~Device() = default;

  virtual Description describe() const = 0;
  virtual Result<std::shared_ptr<Buffer>> create_buffer(uint64_t size) = 0;
  virtual Result<std::shared_ptr<Stream>> create_stream(size_t size) = 0;
  virtual Result<std::unique_ptr<Context>> create_context(uint32_t columns) = 0;
};

}  // namespace heddle::device
