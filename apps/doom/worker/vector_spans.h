// Draws spans with the matrix unit.
//
// A span ends at the edge of its strip, after about eight pixels, so a loop over one span spends
// most of its time starting and stopping. Here spans are cut into pieces of one size. Matrix
// products plan eight pieces at once: the texel and the place of each pixel. Then one loop, with no
// branch, shades all the pieces.
#pragma once

#include <heddle/npu.h>

#include "draw.h"

namespace heddle::doom {

/// One word past the canvas takes the pixels that fill up a short piece.
constexpr uint32_t kSparePixel = kStripRecordBytes;

/// A span has one piece or two. A plan has a word for each of their pixels, and fits in the strip's
/// record, which is free until the end.
constexpr uint32_t kPlannedSpans = 48;
static_assert(kMaxStripWidth == 2 * kPiecePixels);
static_assert(kPlannedSpans * kMaxStripWidth * sizeof(uint32_t) <= kStripRecordBytes);

/// A number for each pixel of a piece.
using Row = npu::vector<int16_t, kPiecePixels>;
/// Two numbers for each of eight spans.
using Pairs = npu::vector<int16_t, kSpansAtOnce * 2>;
/// A row for each of them.
using Grid = npu::vector<uint16_t, kSpansAtOnce * kPiecePixels>;
using WideGrid = npu::vector<int32_t, kSpansAtOnce * kPiecePixels>;

/// For each pair (a, b), the row `a * first + b * second`.
inline WideGrid combine(Pairs pairs, Row first, Row second) {
  return npu::mma<kSpansAtOnce, 2, kPiecePixels>(pairs, npu::concat(first, second), WideGrid{});
}

inline Grid low_halves(WideGrid grid) { return npu::convert<uint16_t>(grid); }

/// FlatSampler::texel of `position + step * x`. The unit multiplies words by their signed halves.
inline Grid find_texels(npu::u32x16 positions_and_steps, Row x) {
  const Pairs lows = npu::convert<int16_t>(positions_and_steps);
  const Pairs highs = npu::convert<int16_t>((positions_and_steps + 0x8000) >> 16);
  const WideGrid low = combine(lows, Row{} + 1, x);
  const Grid high = low_halves(combine(highs, Row{} + 1, x)) + low_halves(low >> 16);
  return (low_halves(low >> 4) & 0xfc0) | high >> 10;
}

/// The offsets in the canvas, in bytes, of `pixel + stride * x`.
inline Grid find_places(Pairs pixels_and_counts, Row x, int16_t stride) {
  constexpr int16_t kBytes = sizeof(uint32_t);
  const Grid xs = low_halves(combine(Pairs{} + 1, x, Row{}));
  const Grid starts = low_halves(combine(pixels_and_counts, Row{} + kBytes, Row{}));
  const Grid counts = low_halves(combine(pixels_and_counts, Row{}, Row{} + 1));
  return xs < counts ? starts + xs * uint16_t(stride * kBytes) : Grid{} + kSparePixel * kBytes;
}

/// A span's pieces lie side by side in the plan.
template <typename Words, int... Spans>
inline void store_rows(uint32_t* plan, Words grid, std::integer_sequence<int, Spans...>) {
  (npu::store(plan + Spans * kMaxStripWidth, npu::slice<Spans * kPiecePixels, kPiecePixels>(grid)),
   ...);
}

/// Plans the pixels `x` of eight spans. Each gets a word, with its place above its texel.
inline void plan_pieces(const Command* spans, Row x, int16_t stride, uint32_t* plan) {
  static_assert(sizeof(Command) == 4 * sizeof(uint32_t));
  const auto words =
      npu::load_unaligned<kSpansAtOnce * 4>(reinterpret_cast<const uint32_t*>(spans));
  const Grid texels = find_texels(
      npu::shuffle<0, 1, 4, 5, 8, 9, 12, 13, 16, 17, 20, 21, 24, 25, 28, 29>(words, words), x);
  const Grid places = find_places(Pairs(npu::slice<2, kSpansAtOnce, 4>(words)), x, stride);
  using Words = npu::vector<uint32_t, kSpansAtOnce * kPiecePixels>;
  store_rows(plan, Words(npu::interleave(texels, places)),
             std::make_integer_sequence<int, kSpansAtOnce>());
}

inline void shade_piece(const Command& span, const uint32_t* plan, Inputs inputs,
                        uint32_t* __restrict canvas) {
  const uint8_t* flat = inputs.sources + span.source;
  const uint8_t* light = inputs.tables + span.light;
  const auto words = npu::load<kPiecePixels>(plan);
#pragma GCC unroll 8
  for (uint32_t x = 0; x < kPiecePixels; ++x) {
    uint8_t* pixel = reinterpret_cast<uint8_t*>(canvas) + (words[x] >> 16);
    *reinterpret_cast<uint32_t*>(pixel) = light[flat[words[x] & 0xffff]];
  }
}

/// Draws from 1 to kPlannedSpans spans, in order.
inline void draw_spans(const Command* spans, uint32_t count, const JobHeader& job, Inputs inputs,
                       uint32_t* __restrict plan, uint32_t* __restrict canvas) {
  const uint32_t pieces = job.width > kPiecePixels ? 2 : 1;
  for (uint32_t piece = 0; piece < pieces; ++piece) {
    const Row x = Row{0, 1, 2, 3, 4, 5, 6, 7} + int16_t(piece * kPiecePixels);
    for (uint32_t span = 0; span < count; span += kSpansAtOnce) {
      plan_pieces(spans + span, x, job.span_stride,
                  plan + span * kMaxStripWidth + piece * kPiecePixels);
    }
  }
  const uint32_t step = kMaxStripWidth / pieces;
  for (uint32_t at = 0, left = count * pieces; left != 0; --left, at += step, plan += step) {
    shade_piece(spans[at / kMaxStripWidth], plan, inputs, canvas);
  }
}

}  // namespace heddle::doom
