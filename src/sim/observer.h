// What the simulator tells a debugger: tiles, locks, addresses and cycles. It knows no names and no
// source lines; whoever has the image supplies those.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "machine/array/dma.h"
#include "sim/core/watch.h"
#include "support/bits.h"

namespace heddle::sim {

struct Lock {
  machine::Tile tile;
  int number = 0;

  /// Such as "lock 3 of tile (0,2)".
  std::string text() const;

  friend bool operator==(Lock, Lock) = default;
};

/// A stretch of time in one part of the array.
struct Span {
  enum class Kind : uint8_t {
    kCoreRuns,
    kCoreWaitsForLock,
    kCoreWaitsForStream,
    kChannelWaitsForLock,
    /// From the grant of a descriptor's lock to its last word.
    kChannelTransfers,
    /// Words enter the stream, one in each cycle.
    kChannelSends,
    kFirmwareConfigures,
    kFirmwareWaits,
  };

  Kind kind = Kind::kCoreRuns;
  /// For a core, only the tile counts. For the firmware, the channel that it waits for.
  machine::Channel channel;
  uint64_t begin = 0;
  uint64_t end = 0;
  Lock lock;
  /// The program address at which a core waits, or the words of a transfer.
  uint32_t detail = 0;
};

/// The array at the moment when a run failed.
struct Wreck {
  enum class Cause : uint8_t { kFault, kDeadlock, kCycleLimit, kInterrupt };

  struct Core {
    enum class State : uint8_t { kRunning, kWaitsForLock, kWaitsForStream, kDone };

    machine::Tile tile;
    State state = State::kRunning;
    uint32_t address = 0;
    Lock awaited;
  };

  /// One that has a task.
  struct Channel {
    machine::Channel id;
    /// None if it waits for its stream, or is at work.
    std::optional<Lock> awaited;
    /// The locks that its chain of descriptors releases.
    std::vector<Lock> releases;
    /// For a receiver, the channel at the other end of its circuit.
    std::optional<machine::Channel> sender;
  };

  struct CoreFault {
    machine::Tile tile;
    InstructionPlace instruction;
    /// Such as "0x01a0 `lda r0, [p0, #0]`".
    std::string position;
    std::string cause;
    /// If it used garbage: the unset byte that this came from, as the core addresses it.
    std::optional<uint32_t> unset_address;
  };

  /// A DMA channel came to a byte that nothing has set.
  struct UnsetTransfer {
    machine::Tile tile;
    uint32_t offset = 0;
  };

  Cause cause = Cause::kFault;
  uint64_t max_cycles = 0;
  std::optional<CoreFault> core_fault;
  std::optional<UnsetTransfer> unset_transfer;
  /// The channel whose completion token the firmware waits for.
  std::optional<machine::Channel> awaited;
  std::vector<Core> cores;
  std::vector<Channel> channels;
};

/// Unless noted, its functions are called on the thread that runs the simulator.
class Observer {
 public:
  /// Gives bytes of a compute tile's memory, or none if any of them is unset.
  using MemoryReader = std::function<ByteSpan(machine::Tile, uint32_t offset, uint32_t bytes)>;

  virtual ~Observer() = default;

  virtual Watching watching() const = 0;
  /// As a core starts, unless nothing is watched. May be null.
  virtual CoreWatch* watch_core(machine::Tile tile) = 0;

  virtual bool wants_spans() const = 0;
  /// As each ends. None is empty.
  virtual void add_span(const Span& span) = 0;

  virtual void examine(Wreck wreck, const MemoryReader& read_memory) = 0;
};

}  // namespace heddle::sim
