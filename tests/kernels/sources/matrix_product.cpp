// Two-dimensional arrays and multiply-accumulate.
#include <cstdint>

extern "C" void matrix_product(const int8_t (*in)[8], int32_t (*out)[8], int count) {
  const int8_t(*right)[8] = in + 64;
  for (int row = 0; row < count; ++row) {
    for (int column = 0; column < 8; ++column) {
      int32_t sum = 0;
      for (int k = 0; k < 8; ++k) sum += in[row][k] * right[k][column];
      out[row][column] = sum;
    }
  }
}
