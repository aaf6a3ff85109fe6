// The three stages of the edge filter. Each 3x3 filter takes a pixel off every side of a patch.
#include <stdint.h>

constexpr int kWidth = 64;
constexpr int kHeight = 16;

extern "C" void grey(const uint32_t* rgba, uint8_t* out) {
  for (int i = 0; i < (kHeight + 4) * (kWidth + 4); ++i) {
    const uint32_t pixel = rgba[i];
    out[i] = (77 * (pixel & 255) + 150 * (pixel >> 8 & 255) + 29 * (pixel >> 16 & 255)) >> 8;
  }
}

extern "C" void blur(const uint8_t (*in)[kWidth + 4], uint8_t (*out)[kWidth + 2]) {
  for (int y = 0; y < kHeight + 2; ++y) {
    const auto column = [=](int x) { return in[y][x] + 2 * in[y + 1][x] + in[y + 2][x]; };
    for (int x = 0; x < kWidth + 2; ++x) {
      out[y][x] = (column(x) + 2 * column(x + 1) + column(x + 2)) >> 4;
    }
  }
}

extern "C" void sobel(const uint8_t (*in)[kWidth + 2], int threshold, uint8_t (*out)[kWidth]) {
  for (int y = 0; y < kHeight; ++y) {
    const auto sum = [=](int x) { return in[y][x] + 2 * in[y + 1][x] + in[y + 2][x]; };
    const auto fall = [=](int x) { return in[y + 2][x] - in[y][x]; };
    for (int x = 0; x < kWidth; ++x) {
      const int strength = __builtin_abs(sum(x + 2) - sum(x)) +
                           __builtin_abs(fall(x) + 2 * fall(x + 1) + fall(x + 2));
      out[y][x] = strength < threshold ? 0 : strength > 255 ? 255 : strength;
    }
  }
}
