// One view of the world as the engine asked for it: its draw calls in order, and a copy of every
// byte that they read. It refers to nothing in the engine, and to no number of workers.
#pragma once

#include <array>
#include <vector>

#include "support/bits.h"
#include "worker/records.h"

namespace heddle::doom {

constexpr uint32_t kScreenPixels = kScreenWidth * kScreenHeight;
constexpr uint32_t kFlatBytes = 4096;
constexpr uint32_t kColourTableBytes = 256;

/// Palette indices, row by row.
using Screen = std::array<uint8_t, kScreenPixels>;
/// Red, green and blue for each index.
using Palette = std::array<uint8_t, 256 * 3>;

/// The part of the screen that shows the world. Its height is a multiple of 4.
struct Window {
  uint32_t left = 0;
  uint32_t top = 0;
  uint32_t width = kScreenWidth;
  uint32_t height = kScreenHeight;
  /// 1 at low detail, where each sample is two pixels wide; otherwise 0.
  uint32_t detail_shift = 0;
};

/// A run of pixels, all inside the window: downward, or for a span to the right. At low detail a
/// span takes every second pixel, and the engine's calls come in pairs, one for each half.
struct DrawCall {
  uint32_t position;  ///< As in Command.
  uint32_t step;
  uint32_t source;  ///< An index: for a column into View::columns, otherwise into View::tables.
  uint32_t light;   ///< An index into View::tables, as is `translation`.
  uint16_t translation;
  uint16_t x;
  uint16_t count;
  uint8_t y;
  DrawKind kind;

  bool reads_column() const {
    return kind == DrawKind::kColumn || kind == DrawKind::kTranslatedColumn;
  }
};

/// The texels `first` to `first + size - 1` of a texture column, at `offset` in View::bytes. At
/// least kColumnTexels bytes follow `offset`, so that a column can be copied without a branch.
struct TextureColumn {
  uint32_t offset;
  uint16_t first;
  uint16_t size;
};

/// A flat, or a table of 256 bytes, at `offset` in View::bytes.
struct Table {
  uint32_t offset;
  uint32_t size;
};

struct View {
  Window window;
  std::vector<DrawCall> calls;
  std::vector<TextureColumn> columns;
  std::vector<Table> tables;
  Bytes bytes;
};

/// The texels `first` to `end - 1` are all that a column call reads.
struct TexelRange {
  uint32_t first;
  uint32_t end;
};

inline TexelRange texels_read(uint32_t position, uint32_t step, uint32_t count) {
  const uint64_t last = (position + uint64_t{step} * (count - 1)) >> kTexelShift;
  const bool wraps = last >= kColumnTexels;
  return {wraps ? 0 : position >> kTexelShift,
          wraps ? kColumnTexels : static_cast<uint32_t>(last) + 1};
}

}  // namespace heddle::doom
