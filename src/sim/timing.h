// The constants of the cycle model outside the cores.
//
// AMD publishes only those of the switches (AM020). The others were measured or chosen for the
// previous generation by FIM43-Redeye/xdna-emu, and none has been measured on XDNA2.
#pragma once

#include <cstdint>

namespace heddle::sim::timing {

// The firmware's time for an operation.
constexpr uint64_t kWriteCycles = 100;
constexpr uint64_t kBlockWordCycles = 13;
constexpr uint64_t kReadModifyWriteCycles = 210;
constexpr uint64_t kPollCycles = 100;

// A stream carries one word in a cycle. A switch delays it, and holds a few.
constexpr uint64_t kSwitchCycles = 4;
constexpr uint32_t kSwitchWords = 8;
constexpr uint32_t kSwitchFifoWords = 16;
constexpr uint64_t kArbitrationCycles = 1;
/// Until a sender learns that a full FIFO has room again.
constexpr uint64_t kBackPressureCycles = 1;
constexpr uint32_t kDmaInputWords = 16;
constexpr uint32_t kCoreInputWords = 4;

constexpr uint64_t kLockCycles = 1;
constexpr uint64_t kTaskStartCycles = 6;
constexpr uint64_t kNextDescriptorCycles = 2;

/// What a shim adds to a task for reaching host memory, and what more to a channel's first task.
struct HostLatency {
  uint64_t task;
  uint64_t first_task;
};
constexpr HostLatency kHostRead{325, 1330};
constexpr HostLatency kHostWrite{179, 341};

/// How far a core may run ahead of the array. Longer epochs need fewer hand-overs between threads;
/// in shorter ones a core that has just been granted a lock runs alone for less time.
constexpr uint64_t kEpochCycles = 1024;

/// A DMA takes a compute tile's bank in one cycle of this many: for 256 bits at a time if the words
/// are neighbours, and else as often as a fair arbiter lets it.
constexpr uint32_t kDenseBankPeriod = 8;
constexpr uint32_t kStridedBankPeriod = 2;

}  // namespace heddle::sim::timing
