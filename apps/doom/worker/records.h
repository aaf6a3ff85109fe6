// The records that pass between the host and a worker. Both compile this file.
//
// A view is cut into full-height strips. For each strip a worker receives two records:
//
//   tables  flats and light tables, which most strips need, so all workers get the same record
//   job     its own: a header, the draw commands in batches of one kind, then their texels
//
// It returns the strip's pixels, row by row. Only the bytes in use of an input record are moved;
// its first word says how many there are. pipeline.loom repeats the three sizes, in words.
#pragma once

#include <stdint.h>

namespace heddle::doom {

constexpr uint32_t kScreenWidth = 320;
constexpr uint32_t kScreenHeight = 200;
constexpr uint32_t kMaxStripWidth = 16;

// With the worker's canvas of 12,800 bytes, these fill a tile's 64 KB.
constexpr uint32_t kTablesRecordBytes = 36864;
constexpr uint32_t kJobRecordBytes = 11008;
constexpr uint32_t kStripRecordBytes = kMaxStripWidth * kScreenHeight;

/// The vector worker draws spans in pieces of so many pixels. It reads so many commands at once,
/// even at the end of a batch, and a job's bytes in use allow for that.
constexpr uint32_t kPiecePixels = 8;
constexpr uint32_t kSpansAtOnce = 8;
/// A job's initial image starts at a multiple of this, and is padded to one.
constexpr uint32_t kBlockPixels = 64;

/// A column's position is a fraction of 128 texels, so it wraps as the engine's does.
constexpr uint32_t kColumnTexels = 128;
constexpr uint32_t kTexelShift = 25;

enum class DrawKind : uint8_t {
  kColumn,            ///< Walls, sky, sprites and the weapon.
  kTranslatedColumn,  ///< Another player's sprite, recoloured before it is lit.
  kFuzzColumn,        ///< A spectre: each pixel is its neighbour above or below, darkened.
  kSpan,              ///< Floors and ceilings.
};

/// What a strip holds before its first command.
enum class Start : uint8_t {
  kNothing,  ///< The commands write every pixel before any is read.
  kBlank,    ///< They do not, but later rounds will write the rest.
  kImage,    ///< The pixels at `JobHeader::image`.
};

struct JobHeader {
  uint32_t used_bytes;
  uint16_t width;
  uint16_t pixel_count;  ///< A multiple of 4. A worker with nothing to draw gets 0.
  uint16_t batch_count;
  uint16_t texels;      ///< Where in the job the texels start.
  uint16_t image;       ///< Where in the job the initial image is.
  uint8_t span_stride;  ///< 2 at low detail, where odd and even pixels are separate commands.
  Start start;
};

/// Where a batch's sources are. A flat is in the job only when the tables are full.
enum class SourceRecord : uint8_t { kTables, kJob };

/// `count` commands follow, at least one.
struct alignas(4) Batch {
  DrawKind kind;
  SourceRecord sources;
  uint16_t count;
  uint16_t translation;  ///< Where in the tables a translated column's colours are.
};

struct Command {
  uint32_t position;  ///< In the source, of the first pixel.
  uint32_t step;
  uint16_t pixel;   ///< The first one, counted row by row through the strip.
  uint16_t count;   ///< At least 1.
  uint16_t source;  ///< An offset into the tables or the job's texels, as the batch says.
  uint16_t light;   ///< An offset into the tables.
};

}  // namespace heddle::doom
