// The data memories of all tiles. They outlive a run, so that a run pays only for what it touches,
// but their content does not.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include "machine/array/geometry.h"
#include "sim/core/data_memory.h"

namespace heddle::sim {

/// The memory of a compute or memory tile. Each byte has a mark, as DataMemory describes.
class TileMemory {
 public:
  explicit TileMemory(machine::TileKind kind);

  std::span<uint8_t> bytes() { return bytes_; }
  /// The first of these bytes that nothing has set.
  std::optional<uint32_t> first_unset(uint32_t offset, uint32_t size) const;
  void mark_set(uint32_t offset, uint32_t size);
  /// As far as the memory goes.
  void mark_unset(uint32_t offset, uint32_t size);

  /// Lets a core use the memory, anywhere and without notice. Only for compute tiles.
  DataMemory& open_to_core();
  /// The tile's core has run ahead to `cycle`, so it can meet earlier traffic only from then on.
  void set_core_lead(uint64_t cycle) { core_lead_ = cycle; }
  /// Tells the cores that a DMA is at work on these bytes. Memory tiles have no cores to tell.
  void occupy_banks(uint32_t offset, uint32_t size, BankTraffic traffic);

  void forget();

 private:
  std::unique_ptr<DataMemory> compute_storage_;
  std::unique_ptr<uint8_t[]> storage_;
  std::span<uint8_t> bytes_;
  std::span<uint8_t> marks_;
  /// No byte from here on is set, nor does its mark mean anything yet.
  uint32_t used_ = 0;
  uint64_t core_lead_ = 0;
};

class Memories {
 public:
  /// `tile` is not a shim.
  TileMemory& of(machine::Tile tile);
  /// Makes all content garbage.
  void forget();

 private:
  std::optional<TileMemory> memories_[machine::kTileCount];
};

}  // namespace heddle::sim
