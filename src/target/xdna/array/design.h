// A program's use of the array, in the hardware's terms but not yet in its bytes. The planner's
// steps fill it in; the transaction and the report are both written from it, so they agree.
#pragma once

#include <string>
#include <vector>

#include "machine/array/stream_switch.h"
#include "support/executable.h"
#include "target/xdna/core_program.h"

namespace heddle::xdna {

/// Slots start on this boundary, which suits the widest vector access.
constexpr uint32_t kSlotAlignment = 64;
constexpr uint32_t kLaunchValueBytes = 8;
constexpr uint32_t kCoreMemoryBytes = machine::resources(machine::TileKind::kCompute).memory_bytes;
constexpr uint32_t kOwnMemoryAddress = machine::core_window_address(machine::kOwnCoreWindow);

/// Locks that pass the slots of a buffer round a circle of parties, the writer first. Each party
/// waits on its own lock and releases the next party's.
struct LockCircle {
  int first = 0;
  /// 0 for a buffer that only one core uses, which needs no locks.
  int parties = 0;
  /// How often the second party of two drains a slot before the first fills it again.
  int replays = 1;

  int acquired_by(int party) const { return first + party; }
  int released_by(int party) const { return first + (party + 1) % parties; }
};

/// Equal slots in a tile's memory, used in turn.
struct Ring {
  std::string name;
  /// From the start of the tile's memory.
  uint32_t offset = 0;
  uint32_t slot_bytes = 0;
  uint32_t slots = 1;
  LockCircle locks;
  /// The launch parameters whose values the transaction writes here, one after another.
  std::vector<size_t> launch_values;

  uint32_t stride() const { return static_cast<uint32_t>(align_up(slot_bytes, kSlotAlignment)); }
  uint64_t bytes() const { return uint64_t{stride()} * slots; }
};

struct PlacedRing {
  machine::Tile tile;
  Ring ring;
};

struct WorkerProgram {
  std::string name;
  /// Where the static data starts, from the start of the tile's memory.
  uint32_t data_offset = 0;
  CoreProgram core;
};

struct Worker {
  machine::Tile tile;
  /// The stages that it runs.
  std::string name;
  int lane = 0;
  size_t program = 0;
};

/// A descriptor whose number and successor are not chosen yet.
struct Move {
  /// In a shim, the address is an offset in `buffer`.
  machine::Descriptor descriptor;
  /// The transfer that sets the length, if that is known only at launch.
  std::optional<uint32_t> length_from;
  uint32_t buffer = 0;
};

/// Moves that a channel makes in order, `repeat` times.
struct Batch {
  std::vector<Move> moves;
  uint32_t repeat = 1;
  /// How often the channel has made its moves once this batch is over.
  uint64_t turns_done = 0;
};

/// A shim's channel runs its batches one after another. Any other has one, and loops over it.
struct ChannelWork {
  machine::Channel channel;
  std::vector<Batch> batches;
  /// In a shim, what must cross the channel before its workers can start.
  int64_t lead_bytes = 0;
};

/// A connection inside one switch.
struct Hop {
  machine::Tile tile;
  machine::Port slave;
  machine::Port master;
};

/// A circuit from one DMA channel to one or more others.
struct Stream {
  /// The flows that it carries.
  std::string name;
  Location location;
  /// Whether those start, or end, in host memory.
  bool is_input = false;
  bool is_output = false;
  machine::Channel source;
  std::vector<machine::Channel> sinks;
  std::vector<Hop> route;
};

struct Design {
  int columns = 1;
  std::vector<WorkerProgram> programs;
  std::vector<Worker> workers;
  std::vector<PlacedRing> rings;
  std::vector<ChannelWork> channels;
  std::vector<Stream> streams;
  std::vector<Executable::Transfer> transfers;
};

/// The move with which the DMA of `tile`, as `party`, fills or drains each slot of its `ring`.
Move ring_move(machine::Tile tile, const Ring& ring, int party);

/// Such as "'a', 'b' and 'c'": each name once, and only the first few.
std::string list_names(const std::vector<std::string>& names);

}  // namespace heddle::xdna
