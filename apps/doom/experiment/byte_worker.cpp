// The obvious worker, which scripts/bench starts from: it copies the strip's earlier pixels a byte
// at a time, and draws bytes straight into the result. It takes the same records as the others.
#include "../worker/draw.h"
#include "../worker/worker.h"

namespace heddle::doom {

// These two stay functions of their own, so that an edit of the IR can replace them.

extern "C" [[gnu::noinline]] void copy_image(const uint8_t* image, uint8_t* strip, uint32_t bytes) {
#pragma clang loop vectorize(disable)
  for (uint32_t i = 0; i < bytes; ++i) strip[i] = image[i];
}

extern "C" [[gnu::noinline]] void draw_commands(const uint8_t* __restrict tables,
                                                const JobHeader* __restrict job, uint8_t* strip) {
  draw_job(tables, *job, strip);
}

void draw_strip(const uint8_t* tables, const JobHeader* job, uint32_t* strip) {
  const uint32_t image_bytes = job->start == Start::kImage ? job->pixel_count : 0;
  uint8_t* pixels = reinterpret_cast<uint8_t*>(strip);
  copy_image(reinterpret_cast<const uint8_t*>(job) + job->image, pixels, image_bytes);
#pragma clang loop vectorize(disable)
  for (uint32_t i = image_bytes / 4; i < kStripRecordBytes / 4; ++i) strip[i] = 0;
  draw_commands(tables, job, pixels);
}

}  // namespace heddle::doom
