// What the back ends that are driven by a host thread share: the simulator, the CPU and Vulkan.
#pragma once

#include <atomic>
#include <functional>

#include "device/backend.h"

namespace heddle::device {

/// A stream in the host's own memory.
class HostStream final : public Stream {
 public:
  explicit HostStream(size_t size) : bytes_(size) {}

  ByteSpan bytes() const { return bytes_; }
  size_t size() const override { return bytes_.size(); }
  Status write(size_t offset, ByteSpan bytes) override {
    std::memcpy(bytes_.data() + offset, bytes.data(), bytes.size());
    return {};
  }

 private:
  Bytes bytes_;
};

/// Null unless `size` bytes at a device address lie in one of the job's buffers.
uint8_t* find_bytes(const Job& job, uint64_t address, size_t size);

/// Runs one job to its end, or until `closing` is set.
using JobRunner = std::function<Outcome(const Job& job, const std::atomic<bool>& closing)>;

/// A context whose own thread runs its jobs, in order.
Result<std::unique_ptr<Context>> create_threaded_context(JobRunner runner);

}  // namespace heddle::device
