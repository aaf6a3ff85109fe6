// Draws the commands of one job. The arithmetic gives exactly the pixels of the engine's own
// rasterizer, which `heddle-doom check` confirms.
#pragma once

#include "records.h"

namespace heddle::doom {

struct ColumnSampler {
  static uint32_t texel(uint32_t position) { return position >> kTexelShift; }
};

/// A flat is 64 by 64 texels. The position holds x above y, each with 10 bits of fraction.
struct FlatSampler {
  static uint32_t texel(uint32_t position) { return ((position >> 4) & 0xfc0) | (position >> 26); }
};

/// Draws a column or a span: they differ in how they sample, and in the distance between pixels.
template <typename Sampler, bool kTranslated, typename Pixel>
inline void draw_textured(const Command& command, const uint8_t* sources, const uint8_t* tables,
                          const uint8_t* translation, Pixel* __restrict canvas, uint32_t stride) {
  const uint8_t* source = sources + command.source;
  const uint8_t* light = tables + command.light;
  const uint32_t step = command.step;
  uint32_t position = command.position;
  Pixel* pixel = canvas + command.pixel;
  uint32_t remaining = command.count;
  do {
    const uint8_t colour = source[Sampler::texel(position)];
    *pixel = light[kTranslated ? translation[colour] : colour];
    pixel += stride;
    position += step;
  } while (--remaining != 0);
}

/// The source holds, for each pixel, 1 to take the pixel below or 0 to take the one above.
template <typename Pixel>
inline void draw_fuzz(const Command& command, const uint8_t* tables, Pixel* canvas,
                      uint32_t width) {
  const uint8_t* takes_below = tables + command.source + command.position;
  const uint8_t* light = tables + command.light;
  Pixel* pixel = canvas + command.pixel;
  uint32_t above = *(pixel - width);
  for (uint32_t row = 0, count = command.count; row < count; ++row) {
    const uint32_t below = pixel[width];
    above = light[takes_below[row] ? below : above];
    *pixel = above;
    pixel += width;
  }
}

template <typename Pixel>
inline void draw_job(const uint8_t* tables, const JobHeader& job, Pixel* canvas) {
  const uint8_t* texels = reinterpret_cast<const uint8_t*>(&job) + job.texels;
  const uint32_t width = job.width;
  const uint32_t span_stride = job.span_stride;
  const Batch* batch = reinterpret_cast<const Batch*>(&job + 1);
  for (uint32_t batches = job.batch_count; batches != 0; --batches) {
    const Command* command = reinterpret_cast<const Command*>(batch + 1);
    const Command* const end = command + batch->count;
    const uint8_t* translation = tables + batch->translation;
    switch (batch->kind) {
      case DrawKind::kColumn:
        for (; command != end; ++command) {
          draw_textured<ColumnSampler, false>(*command, texels, tables, translation, canvas, width);
        }
        break;
      case DrawKind::kTranslatedColumn:
        for (; command != end; ++command) {
          draw_textured<ColumnSampler, true>(*command, texels, tables, translation, canvas, width);
        }
        break;
      case DrawKind::kFuzzColumn:
        for (; command != end; ++command) draw_fuzz(*command, tables, canvas, width);
        break;
      case DrawKind::kSpan:
        for (; command != end; ++command) {
          draw_textured<FlatSampler, false>(*command, tables, tables, translation, canvas,
                                            span_stride);
        }
        break;
    }
    batch = reinterpret_cast<const Batch*>(end);
  }
}

}  // namespace heddle::doom
