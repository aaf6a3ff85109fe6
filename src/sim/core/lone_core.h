// One core with no array around it, for running a function and looking at what it did.
#pragma once

#include <array>
#include <deque>
#include <memory>
#include <vector>

#include "sim/core/core.h"

namespace heddle::sim {

class LoneCore {
 public:
  /// The tile's own memory. It has no neighbours.
  static constexpr uint32_t kMemoryAddress = 0x70000;
  /// The stack grows upward from here. A caller's arguments would lie below.
  static constexpr uint32_t kStackAddress = kMemoryAddress + 0x100;
  static constexpr int32_t kMaxLockValue = 63;

  struct StreamWord {
    uint32_t value = 0;
    bool last = false;

    bool operator==(const StreamWord&) const = default;
  };

  /// Only sp and lr are set.
  explicit LoneCore(ByteSpan program);

  Core& core() { return core_; }

  Status poke(uint64_t address, ByteSpan bytes);
  /// Fails on a byte that nothing has set.
  Result<Bytes> peek(uint64_t address, uint64_t size) const;

  /// Until the program returns through lr or is done. No one else serves the locks or the stream,
  /// so to wait for either is an error.
  Status run(uint64_t max_cycles);

  std::array<int32_t, kCoreLocks> locks{};
  std::deque<StreamWord> input;
  std::vector<StreamWord> output;

 private:
  Status serve(const CoreRequest& request);
  Status change_lock(const CoreRequest& request);

  std::unique_ptr<DataMemory> memory_;
  Core core_;
};

}  // namespace heddle::sim
