// NumPy's .npy files, as far as a buffer needs them: arrays of plain numbers.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "support/bits.h"
#include "support/error.h"

namespace heddle::cli {

struct NpyLayout {
  /// NumPy's name for the element type, such as "<i4".
  std::string type;
  std::vector<uint64_t> shape;

  /// Such as "4x8 of int32", or with another name for the type.
  std::string text(std::string_view type_name = "") const;
};

struct NpyArray {
  NpyLayout layout;
  Bytes data;
};

/// `bytes` as elements of an IR type such as "i32" or "f32": in `shape` if they fill just that,
/// else in one dimension. As bytes, if there is no such type or its elements do not fill them.
NpyLayout npy_layout(std::string_view element_type, std::span<const uint64_t> shape,
                     uint64_t bytes);
/// Whether the array's elements can be those of an IR type. Any can, if there is no such type.
bool npy_holds(const NpyLayout& layout, std::string_view element_type);

/// Reads versions 1 to 3, and makes the array little-endian and row-major.
Result<NpyArray> read_npy(ByteSpan file);
Bytes write_npy(const NpyLayout& layout, ByteSpan data);

}  // namespace heddle::cli
