#include "../reference.h"

int main() {
  constexpr int kCount = 4 * 8 * 256;
  static int32_t a[kCount];
  static int32_t b[kCount];
  static int32_t c[kCount];
  Noise noise;
  for (int i = 0; i < kCount; ++i) {
    a[i] = noise.next(1'000'000);
    b[i] = noise.next(1'000'000);
    c[i] = 3 * a[i] - b[i];
  }
  save("a.bin", a);
  save("b.bin", b);
  save("expected.bin", c);
}
