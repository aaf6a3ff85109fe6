// A stencil over bytes, with restrict pointers.
#include <cstdint>

namespace {

constexpr int kWidth = 32;

int magnitude(int value) { return value < 0 ? -value : value; }

}  // namespace

extern "C" void edge_detector(const uint8_t* __restrict in, uint8_t* __restrict out, int count) {
  for (int y = 1; y < count; ++y) {
    for (int x = 1; x < kWidth - 1; ++x) {
      const uint8_t* centre = in + y * kWidth + x;
      const int strength =
          magnitude(centre[1] - centre[-1]) + magnitude(centre[kWidth] - centre[-kWidth]);
      out[y * kWidth + x] = strength > 255 ? 255 : strength;
    }
  }
}
