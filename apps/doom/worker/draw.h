// Draws the commands of one job. The arithmetic gives exactly the pixels of the engine's own
// rasterizer, which `heddle-doom check` confirms.
//
// Every submission loads the program into every tile, so the loops that seldom run are kept small
// rather than fast.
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

/// What the commands of a batch draw from.
struct Inputs {
  const uint8_t* sources;
  const uint8_t* tables;
  const uint8_t* translation;
};

/// Draws a column or a span: they differ in how they sample, and in the distance between pixels.
template <typename Sampler, typename Pixel>
inline void draw_textured(const Command& command, Inputs inputs, Pixel* __restrict canvas,
                          uint32_t stride) {
  uint32_t remaining = command.count;
  uint32_t position = command.position;
  const uint32_t step = command.step;
  const uint8_t* source = inputs.sources + command.source;
  const uint8_t* light = inputs.tables + command.light;
  Pixel* pixel = canvas + command.pixel;
  do {
    *pixel = light[source[Sampler::texel(position)]];
    pixel += stride;
    position += step;
  } while (--remaining != 0);
}

template <typename Pixel>
inline void draw_translated(Command command, Inputs inputs, Pixel* canvas, uint32_t width) {
  uint32_t position = command.position;
#pragma clang loop pipeline(disable)
  for (uint32_t row = 0; row < command.count; ++row, position += command.step) {
    const uint8_t colour = inputs.sources[command.source + ColumnSampler::texel(position)];
    canvas[command.pixel + row * width] = inputs.tables[command.light + inputs.translation[colour]];
  }
}

/// The source holds, for each pixel, 1 to take the pixel below or 0 to take the one above.
template <typename Pixel>
inline void draw_fuzz(const Command& command, Inputs inputs, Pixel* canvas, uint32_t width) {
  const uint8_t* takes_below = inputs.sources + command.source + command.position;
  const uint8_t* light = inputs.tables + command.light;
  Pixel* pixel = canvas + command.pixel;
  uint32_t above = *(pixel - width);
  uint32_t remaining = command.count;
#pragma clang loop pipeline(disable)
  do {
    const uint32_t below = pixel[width];
    above = light[*takes_below++ ? below : above];
    *pixel = above;
    pixel += width;
  } while (--remaining != 0);
}

inline const Command* commands_of(const Batch& batch) {
  return reinterpret_cast<const Command*>(&batch + 1);
}

template <typename Draw>
inline void for_each_command(const Batch& batch, Draw draw) {
  const Command* command = commands_of(batch);
  uint32_t remaining = batch.count;
  do {
    draw(*command++);
  } while (--remaining != 0);
}

/// `draw_spans(batch, inputs)` draws the batches of spans.
template <typename Pixel, typename DrawSpans>
inline void draw_job(const uint8_t* tables, const JobHeader& job, Pixel* canvas,
                     DrawSpans draw_spans) {
  const uint8_t* texels = reinterpret_cast<const uint8_t*>(&job) + job.texels;
  const uint32_t width = job.width;
  const Batch* batch = reinterpret_cast<const Batch*>(&job + 1);
  for (uint32_t batches = job.batch_count; batches != 0; --batches) {
    const Inputs inputs = {batch->sources == SourceRecord::kJob ? texels : tables, tables,
                           tables + batch->translation};
    switch (batch->kind) {
      case DrawKind::kColumn:
        for_each_command(*batch, [&](const Command& command) {
          draw_textured<ColumnSampler>(command, inputs, canvas, width);
        });
        break;
      case DrawKind::kTranslatedColumn:
        for_each_command(*batch, [&](const Command& command) {
          draw_translated(command, inputs, canvas, width);
        });
        break;
      case DrawKind::kFuzzColumn:
        for_each_command(
            *batch, [&](const Command& command) { draw_fuzz(command, inputs, canvas, width); });
        break;
      case DrawKind::kSpan: draw_spans(*batch, inputs); break;
    }
    batch = reinterpret_cast<const Batch*>(commands_of(*batch) + batch->count);
  }
}

template <typename Pixel>
inline void draw_job(const uint8_t* tables, const JobHeader& job, Pixel* canvas) {
  const uint32_t stride = job.span_stride;
  draw_job(tables, job, canvas, [&](const Batch& batch, Inputs inputs) {
    for_each_command(batch, [&](const Command& command) {
      draw_textured<FlatSampler>(command, inputs, canvas, stride);
    });
  });
}

}  // namespace heddle::doom
