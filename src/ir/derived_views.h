// What `pipeline.split` and `pipeline.arrange` do to a view. Both only work out new strides, so
// whatever moves a flow's records sees nothing but a window.
#pragma once

#include <span>
#include <string>

#include "ir/pipeline.h"

namespace heddle::ir {

// All of a view's dimensions are in its window's `record`. Every number is below 2^31.

/// Each dimension becomes the next few of `parts`, whose product must be its extent.
Result<Window> split_dimensions(Window view, std::span<const int64_t> parts);

/// One dimension of an arranged view.
struct Walk {
  int64_t extent;
  /// It takes steps of this size along that dimension of the original.
  int64_t step;
  size_t dimension;
};

/// An index into the original is its start, if `starts` has one, plus the steps of all its walks.
Result<Window> arrange_dimensions(Window view, std::span<const Walk> walks,
                                  std::vector<int64_t> starts);

std::vector<int64_t> extents_of(std::span<const Dimension> dimensions);
/// Such as "4x8".
std::string shape_text(std::span<const int64_t> extents);

}  // namespace heddle::ir
