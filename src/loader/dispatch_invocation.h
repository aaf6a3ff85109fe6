// An invocation on a CPU or a GPU. It owns the kernels' slots and their scratch memory. The memory
// of these devices is coherent with the host's, so nothing is flushed.
#pragma once

#include "loader/invocation.h"

namespace heddle::loader {

class DispatchInvocation final : public Invocation {
 public:
  using Invocation::Invocation;

  uint64_t bytes_moved(bool is_output) const override;
  heddle_printed printed() const override;

 private:
  Status allocate() override;
  Status accept(std::span<const heddle_argument>) override { return {}; }
  Result<std::vector<heddle_buffer*>> prepare() override;
  Status collect() override;
  Status read_logs();

  const DispatchPlan& plan() const { return *kernel_->image->dispatch; }

  OwnedBuffer slots_;
  OwnedBuffer scratch_;
  std::string printed_;
  uint64_t lost_ = 0;
};

}  // namespace heddle::loader
