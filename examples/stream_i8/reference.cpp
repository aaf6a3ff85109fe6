#include "../reference.h"

int main() {
  static int8_t a[64][8][8];
  static int8_t b[64][8][8];
  static int32_t c[64][8][8];
  Noise noise;
  for (int n = 0; n < 64; ++n) {
    for (int i = 0; i < 64; ++i) {
      a[n][i / 8][i % 8] = static_cast<int8_t>(noise.next(128));
      b[n][i / 8][i % 8] = static_cast<int8_t>(noise.next(128));
    }
    for (int i = 0; i < 64; ++i) {
      for (int k = 0; k < 8; ++k) c[n][i / 8][i % 8] += a[n][i / 8][k] * b[n][k][i % 8];
    }
  }
  save("a.bin", a);
  save("b.bin", b);
  save("expected.bin", c);
}
