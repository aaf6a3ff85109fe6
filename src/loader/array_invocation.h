// An invocation on an NPU. It owns a copy of the transaction on the device, patches it as the
// image's invocation records say, and keeps the host's caches and the device in agreement.
#pragma once

#include "loader/frame.h"
#include "loader/invocation.h"

namespace heddle::loader {

class ArrayInvocation final : public Invocation {
 public:
  using Invocation::Invocation;

  uint64_t bytes_moved(bool is_output) const override;

 private:
  /// Bytes of one buffer that a submission touches.
  struct Range {
    heddle_buffer* buffer;
    uint64_t begin;
    uint64_t end;
  };

  Status allocate() override;
  Status accept(std::span<const heddle_argument> arguments) override;
  Result<std::vector<heddle_buffer*>> prepare() override;
  Status collect() override;

  /// The arguments, the frame and the logs: what the invocation records call buffers.
  heddle_argument buffer(uint32_t number) const;
  Result<uint32_t> measure(const Executable::Transfer& transfer) const;
  Status apply(const Executable::Patch& patch);
  std::vector<Range> touched_ranges(bool only_outputs) const;

  OwnedBuffer frame_;
  OwnedBuffer logs_;
  FrameLayout layout_;
  /// For each transfer, the bytes of each record that the last submission moved.
  std::vector<uint32_t> moved_;
  /// Whether the stream has the addresses of `arguments_`.
  bool stream_is_bound_ = false;
};

}  // namespace heddle::loader
