#include "../reference.h"

int main() {
  constexpr int kSize = 512;
  static int8_t a[kSize][kSize];
  static int8_t b[kSize][kSize];
  static int32_t c[kSize][kSize];
  Noise noise;
  for (int i = 0; i < kSize; ++i) {
    for (int j = 0; j < kSize; ++j) {
      a[i][j] = static_cast<int8_t>(noise.next(128));
      b[i][j] = static_cast<int8_t>(noise.next(128));
    }
  }
  for (int i = 0; i < kSize; ++i) {
    for (int k = 0; k < kSize; ++k) {
      for (int j = 0; j < kSize; ++j) c[i][j] += a[i][k] * b[k][j];
    }
  }
  save("a.bin", a);
  save("b.bin", b);
  save("expected.bin", c);
}
