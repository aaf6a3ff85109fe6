#include "machine/array/geometry.h"

#include <fmt/core.h>

namespace heddle::machine {

std::string Tile::text() const { return fmt::format("({},{})", column, row); }

std::optional<Tile> core_window_tile(Tile core, int window) {
  constexpr Tile kSteps[kCoreWindows] = {{0, -1}, {-1, 0}, {0, 1}, {0, 0}};
  const Tile tile{core.column + kSteps[window].column, core.row + kSteps[window].row};
  if (!tile.exists() || tile.kind() != TileKind::kCompute) return std::nullopt;
  return tile;
}

std::optional<int> core_window_of(Tile core, Tile owner) {
  for (int window = 0; window < kCoreWindows; ++window) {
    if (core_window_tile(core, window) == owner) return window;
  }
  return std::nullopt;
}

std::optional<Tile> dma_window_tile(Tile dma, int window) {
  const Tile tile{dma.column + window - own_dma_window(dma.kind()), dma.row};
  if (window < 0 || window >= dma_windows(dma.kind()) || !tile.exists()) return std::nullopt;
  return tile;
}

const char* kind_name(TileKind kind) {
  constexpr const char* kNames[] = {"shim", "memory", "compute"};
  return kNames[static_cast<int>(kind)];
}

}  // namespace heddle::machine
