// The shape of the XDNA2 array: where the tiles are, what each holds, and whose memory and locks a
// core or a DMA engine can reach.
//
// Sources: aie-rt (xaie2pgbl_reginit.c) and mlir-aie (AIETargetModel.cpp).
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>

namespace heddle::machine {

constexpr int kColumns = 8;
constexpr int kRows = 6;
constexpr int kShimRow = 0;
constexpr int kMemoryRow = 1;
constexpr int kFirstComputeRow = 2;
constexpr int kComputeRows = kRows - kFirstComputeRow;
constexpr int kTileCount = kColumns * kRows;

enum class TileKind : uint8_t { kShim, kMemory, kCompute };

/// A place in the array. Columns count from the first one of the context's partition.
struct Tile {
  int column = 0;
  int row = 0;

  constexpr TileKind kind() const {
    if (row == kShimRow) return TileKind::kShim;
    return row == kMemoryRow ? TileKind::kMemory : TileKind::kCompute;
  }
  constexpr bool exists() const {
    return column >= 0 && column < kColumns && row >= 0 && row < kRows;
  }
  /// A dense number below kTileCount.
  constexpr int index() const { return column * kRows + row; }
  static constexpr Tile at_index(int index) { return {index / kRows, index % kRows}; }

  /// "(column,row)".
  std::string text() const;

  friend constexpr auto operator<=>(Tile, Tile) = default;
};

struct TileResources {
  uint32_t memory_bytes;
  int locks;
  int descriptors;
  /// DMA channels in each direction.
  int channels;
  /// Dimensions of a descriptor's address pattern.
  int dimensions;
};

constexpr TileResources resources(TileKind kind) {
  constexpr TileResources kByKind[] = {
      // memory  locks  descriptors  channels  dimensions
      {0, 16, 16, 2, 3},
      {512 * 1024, 64, 48, 6, 4},
      {64 * 1024, 16, 16, 2, 3},
  };
  return kByKind[static_cast<int>(kind)];
}

constexpr int kMaxLockValue = 63;
/// How many tasks may wait behind the one that a DMA channel is running.
constexpr int kTaskQueueDepth = 4;
constexpr uint32_t kMaxRepeatCount = 256;
constexpr uint32_t kTileProgramBytes = 16 * 1024;
/// Two accesses to one bank of a compute tile's memory in one cycle stall one of them.
constexpr uint32_t kComputeBankBytes = 16 * 1024;

// A transaction names a register by its tile and its offset there.

constexpr uint32_t array_address(Tile tile, uint32_t offset) {
  return static_cast<uint32_t>(tile.column) << 25 | static_cast<uint32_t>(tile.row) << 20 | offset;
}
constexpr Tile tile_of_address(uint32_t address) {
  return {static_cast<int>(address >> 25), static_cast<int>(address >> 20 & 31)};
}
constexpr uint32_t offset_of_address(uint32_t address) { return address & 0xFFFFF; }

// A core sees four memories and their locks through windows: its southern, western and northern
// neighbours', then its own.

constexpr int kCoreWindows = 4;
constexpr int kOwnCoreWindow = 3;

constexpr uint32_t core_window_address(int window) {
  return 0x40000 + static_cast<uint32_t>(window) * resources(TileKind::kCompute).memory_bytes;
}
constexpr int core_window_first_lock(int window) {
  return window * resources(TileKind::kCompute).locks;
}
/// The compute tile behind a window of the core in `core`; none at the edge of the array.
std::optional<Tile> core_window_tile(Tile core, int window);
/// The window through which the core in `core` sees the memory and locks of `owner`, if any.
std::optional<int> core_window_of(Tile core, Tile owner);

// A memory tile's DMA sees its western neighbour, itself and its eastern neighbour, in that order.
// Any other DMA sees only its own tile, from address 0 and lock 0.

/// Only the channels below this one reach a neighbouring memory tile.
constexpr int kNeighbourChannels = 4;

constexpr int dma_windows(TileKind kind) { return kind == TileKind::kMemory ? 3 : 1; }
constexpr int own_dma_window(TileKind kind) { return dma_windows(kind) / 2; }
/// The tile behind a window of the DMA in `dma`; none at the edge of the array.
std::optional<Tile> dma_window_tile(Tile dma, int window);

/// What a descriptor in `dma` calls byte `offset` of `owner`, which it must be able to reach.
constexpr uint32_t dma_address(Tile dma, Tile owner, uint32_t offset) {
  const int window = own_dma_window(dma.kind()) + owner.column - dma.column;
  return static_cast<uint32_t>(window) * resources(dma.kind()).memory_bytes + offset;
}
/// What a descriptor in `dma` calls lock `lock` of `owner`, which it must be able to reach.
constexpr int dma_lock(Tile dma, Tile owner, int lock) {
  const int window = own_dma_window(dma.kind()) + owner.column - dma.column;
  return window * resources(dma.kind()).locks + lock;
}

/// "shim", "memory" or "compute".
const char* kind_name(TileKind kind);

}  // namespace heddle::machine
