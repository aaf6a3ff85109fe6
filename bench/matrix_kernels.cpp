// Products of 64x64x64 for one tile, which scripts/bench-vector measures.
#include <heddle/npu.h>

namespace {

using npu::bf16;

/// For matrices that are stored as 8x8 tiles of 8x8: where a tile starts.
constexpr int tile(int row, int column) { return (row * 8 + column) * 64; }

/// `Rows` x `Columns` tiles of the result at a time. With `Adds`, the product is added to `c`.
template <int Rows, int Columns, bool Adds = false, typename T, typename Sum>
[[gnu::always_inline]] inline void multiply_tiles(const T* a, const T* b, Sum* c) {
  for (int i = 0; i < 8; i += Rows) {
    for (int j = 0; j < 8; j += Columns) {
      npu::accumulator<T, 64> sums[Rows][Columns]{};
      for (int r = 0; Adds && r < Rows; ++r) {
        for (int s = 0; s < Columns; ++s) sums[r][s] = npu::load<64>(c + tile(i + r, j + s));
      }
      for (int k = 0; k < 8; ++k) {
        for (int r = 0; r < Rows; ++r) {
          for (int s = 0; s < Columns; ++s) {
            sums[r][s] = npu::mma(npu::load<64>(a + tile(i + r, k)),
                                  npu::load<64>(b + tile(k, j + s)), sums[r][s]);
          }
        }
      }
      for (int r = 0; r < Rows; ++r) {
        for (int s = 0; s < Columns; ++s) npu::store(c + tile(i + r, j + s), sums[r][s]);
      }
    }
  }
}

}  // namespace

extern "C" {

void i8_1x1(const int8_t* __restrict a, const int8_t* __restrict b, int32_t* __restrict c) {
  multiply_tiles<1, 1>(a, b, c);
}

void i8_1x2(const int8_t* __restrict a, const int8_t* __restrict b, int32_t* __restrict c) {
  multiply_tiles<1, 2>(a, b, c);
}

void i8_2x2(const int8_t* __restrict a, const int8_t* __restrict b, int32_t* __restrict c) {
  multiply_tiles<2, 2>(a, b, c);
}

void i8_add_1x2(const int8_t* __restrict a, const int8_t* __restrict b, int32_t* __restrict c) {
  multiply_tiles<1, 2, true>(a, b, c);
}

void i8_add_2x2(const int8_t* __restrict a, const int8_t* __restrict b, int32_t* __restrict c) {
  multiply_tiles<2, 2, true>(a, b, c);
}

void bf16_1x1(const bf16* __restrict a, const bf16* __restrict b, float* __restrict c) {
  multiply_tiles<1, 1>(a, b, c);
}

void bf16_2x2(const bf16* __restrict a, const bf16* __restrict b, float* __restrict c) {
  multiply_tiles<2, 2>(a, b, c);
}

/// Row-major. Each accumulator holds one row.
void bf16_rows(const bf16* __restrict a, const bf16* __restrict b, float* __restrict c) {
  for (int i = 0; i < 64; i += 4) {
    npu::accumulator<bf16, 64> sums[4]{};
    for (int k = 0; k < 64; ++k) {
      for (int r = 0; r < 4; ++r) {
        sums[r] = npu::multiply_add(npu::broadcast<64>(a[(i + r) * 64 + k]),
                                    npu::load<64>(b + k * 64), sums[r]);
      }
    }
    for (int r = 0; r < 4; ++r) npu::store(c + (i + r) * 64, sums[r]);
  }
}

/// Row-major. Each accumulator holds halves of two rows, so a product needs half as many
/// broadcasts.
void bf16_half_rows(const bf16* __restrict a, const bf16* __restrict b, float* __restrict c) {
  for (int i = 0; i < 64; i += 4) {
    npu::accumulator<bf16, 64> sums[2][2]{};
    for (int k = 0; k < 64; ++k) {
      for (int r = 0; r < 2; ++r) {
        const bf16* upper = a + (i + 2 * r) * 64 + k;
        const auto left = npu::concat(npu::broadcast<32>(upper[0]), npu::broadcast<32>(upper[64]));
        for (int s = 0; s < 2; ++s) {
          const auto right = npu::load<32>(b + k * 64 + s * 32);
          sums[r][s] = npu::multiply_add(left, npu::concat(right, right), sums[r][s]);
        }
      }
    }
    for (int r = 0; r < 2; ++r) {
      for (int s = 0; s < 2; ++s) {
        float* upper = c + (i + 2 * r) * 64 + s * 32;
        npu::store(upper, npu::slice<0, 32>(sums[r][s]));
        npu::store(upper + 64, npu::slice<32, 32>(sums[r][s]));
      }
    }
  }
}

}  // extern "C"
