// The simple worker, which a tile runs once for each strip. vector_worker.cpp is the faster one.
//
// Storing a byte costs a core eight cycles, and storing a word one. So the worker draws on a canvas
// with a word for each pixel, in any direction and with no partial words at the ends, and packs the
// pixels once, when the strip is finished. Vectorizing its loops would make it far larger.
#include "worker.h"

#include "draw.h"

namespace heddle::doom {
namespace {

void start_canvas(const JobHeader& job, uint32_t* __restrict canvas) {
  const uint32_t pixel_count = job.pixel_count;
  if (job.start == Start::kImage) {
    const uint32_t* image = reinterpret_cast<const uint32_t*>(&job) + job.image / 4;
#pragma clang loop pipeline(disable) vectorize(disable)
    for (uint32_t i = 0; i < pixel_count / 4; ++i, canvas += 4) {
      const uint32_t pixels = image[i];
      for (uint32_t byte = 0; byte < 4; ++byte) canvas[byte] = (pixels >> 8 * byte) & 0xff;
    }
  } else if (job.start == Start::kBlank) {
#pragma clang loop vectorize(disable)
    for (uint32_t i = 0; i < pixel_count; ++i) canvas[i] = 0;
  }
}

void pack_canvas(const uint32_t* canvas, uint32_t pixel_count, uint32_t* __restrict strip) {
  const uint32_t words = pixel_count / 4;
#pragma clang loop vectorize(disable)
  for (uint32_t i = 0; i < words; ++i, canvas += 4) {
    strip[i] = canvas[0] + (canvas[1] << 8) + (canvas[2] << 16) + (canvas[3] << 24);
  }
  // The whole record goes back to the host, however narrow the strip.
#pragma clang loop vectorize(disable)
  for (uint32_t i = words; i < kStripRecordBytes / 4; ++i) strip[i] = 0;
}

}  // namespace

void draw_strip(const uint8_t* tables, const JobHeader* job, uint32_t* strip) {
  uint32_t canvas[kStripRecordBytes];
  start_canvas(*job, canvas);
  draw_job(tables, *job, canvas);
  pack_canvas(canvas, job->pixel_count, strip);
}

}  // namespace heddle::doom
