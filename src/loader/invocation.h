// A kernel bound to its arguments. It owns a copy of the transaction on the device, patches it as
// the image's invocation records say, and keeps the host's caches and the device in agreement.
#pragma once

#include <memory>

#include "device/handles.h"
#include "loader/frame.h"

namespace heddle::loader {

/// An image admitted to a device.
struct Kernel {
  static Result<std::shared_ptr<Kernel>> load(heddle_device* device,
                                              std::shared_ptr<const Executable> executable);

  std::shared_ptr<const Executable> executable;
  heddle_device* device = nullptr;
  OwnedContext context;
};

class Invocation {
 public:
  static Result<Invocation> create(std::shared_ptr<Kernel> kernel,
                                   std::span<const heddle_argument> arguments);

  Status bind(std::span<const heddle_argument> arguments);
  Status submit();
  Status wait(uint64_t timeout_milliseconds);

  uint64_t result(size_t index) const { return index < results_.size() ? results_[index] : 0; }
  uint64_t bytes_moved(bool is_output) const;
  const heddle_submission* submission() const { return submission_.get(); }

 private:
  /// Bytes of one buffer that a submission touches.
  struct Range {
    heddle_buffer* buffer;
    uint64_t begin;
    uint64_t end;
  };

  const Executable& executable() const { return *kernel_->executable; }
  /// The arguments, then the frame: what the invocation records call buffers.
  heddle_argument buffer(uint32_t number) const;
  Result<uint32_t> measure(const Executable::Transfer& transfer) const;
  Status apply(const Executable::Patch& patch);
  std::vector<Range> touched_ranges(bool only_outputs) const;
  Status collect_outputs();

  std::shared_ptr<Kernel> kernel_;
  OwnedStream stream_;
  OwnedBuffer frame_;
  OwnedSubmission submission_;
  std::vector<heddle_argument> arguments_;
  FrameLayout layout_;
  /// For each transfer, the bytes of each record that the last submission moved.
  std::vector<uint32_t> moved_;
  std::vector<uint64_t> results_;
  /// Whether the stream has the addresses of `arguments_`.
  bool stream_is_bound_ = false;
  bool in_flight_ = false;
};

}  // namespace heddle::loader
