// The built-in worker: worker.cpp again, with the vector unit wherever that is faster.
//
// Columns are long enough for the scalar loop, which keeps the load unit busy in every cycle.
#include "vector_spans.h"
#include "worker.h"

namespace heddle::doom {
namespace {

void load_image(const JobHeader& job, uint32_t* __restrict canvas) {
  const uint8_t* image = reinterpret_cast<const uint8_t*>(&job) + job.image;
#pragma clang loop pipeline(disable)
  for (uint32_t i = 0; i < job.pixel_count; i += kBlockPixels) {
    npu::store(canvas + i, npu::widen<uint32_t>(npu::load<kBlockPixels>(image + i)));
  }
}

void pack_canvas(const uint32_t* canvas, uint32_t* __restrict strip) {
  constexpr uint32_t kPixelsPerWord = 4;
  for (uint32_t i = 0; i < kStripRecordBytes; i += kBlockPixels) {
    const npu::u8x64 pixels = npu::convert<uint8_t>(npu::load<kBlockPixels>(canvas + i));
    npu::store(strip + i / kPixelsPerWord, npu::u32x16(pixels));
  }
}

}  // namespace

void draw_strip(const uint8_t* tables, const JobHeader* job, uint32_t* strip) {
  alignas(64) uint32_t canvas[kSparePixel + 1] = {};
  if (job->start == Start::kImage) load_image(*job, canvas);
  draw_job(tables, *job, canvas, [&](const Batch& batch, Inputs inputs) {
    for (uint32_t first = 0; first < batch.count; first += kPlannedSpans) {
      const uint32_t left = batch.count - first;
      draw_spans(commands_of(batch) + first, left < kPlannedSpans ? left : kPlannedSpans, *job,
                 inputs, strip, canvas);
    }
  });
  pack_canvas(canvas, strip);
}

}  // namespace heddle::doom
