// NumPy's .npy files, as far as a buffer needs them: little-endian numbers in row-major order.
#pragma once

#include <string>
#include <vector>

#include "support/bits.h"
#include "support/error.h"

namespace heddle::cli {

struct NpyLayout {
  /// NumPy's name for the element type, such as "<i4".
  std::string type;
  std::vector<uint64_t> shape;
};

struct NpyArray {
  NpyLayout layout;
  ByteSpan data;
};

/// One dimension of an IR type such as "i32" or "f32". Bytes, if NumPy has no such type or the
/// elements do not fill `bytes`.
NpyLayout npy_vector(std::string_view element_type, uint64_t bytes);

/// The result points into `file`.
Result<NpyArray> read_npy(ByteSpan file);
Bytes write_npy(const NpyArray& array);

}  // namespace heddle::cli
