// Memory as one DMA channel sees it: host buffers for a shim, and else the memories in its windows.
#pragma once

#include "sim/address_walk.h"
#include "sim/context.h"

namespace heddle::sim {

/// An error reads on from the name of the channel: "reads address ..., which ...".
class DmaMemory {
 public:
  DmaMemory(Context& context, machine::Channel channel) : context_(context), channel_(channel) {}

  /// Moves the next words of `walk`, the first of them in `cycle`.
  Status read(AddressWalk& walk, std::span<uint32_t> words, uint32_t pad_value, uint64_t cycle);
  Status write(AddressWalk& walk, std::span<const uint32_t> words, uint64_t cycle);

  /// The lock that a descriptor of the channel calls `number`.
  Result<Lock> find_lock(int number) const;

 private:
  /// One host buffer, or the memory of one tile.
  struct Region {
    uint64_t address = 0;
    std::span<uint8_t> bytes;
    /// Null for the host.
    TileMemory* memory = nullptr;
    machine::Tile tile;
  };

  std::optional<machine::Tile> window_tile(uint64_t window) const;
  Status enter_region(uint64_t address);
  Status enter_host_buffer(uint64_t address);
  /// Shortens `run` to `limit` words in one region, notes their traffic, and gives the first's
  /// offset.
  Result<uint64_t> place(AddressRun& run, size_t limit, uint64_t cycle);

  Context& context_;
  machine::Channel channel_;
  /// The region of the last access, which is nearly always that of the next.
  Region region_;
};

}  // namespace heddle::sim
