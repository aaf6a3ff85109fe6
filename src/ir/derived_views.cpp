#include "ir/derived_views.h"

#include <utility>

namespace heddle::ir {
namespace {

/// Extents that come from a division are too small if it left a remainder, so the hint names the
/// first dimension that they do not cover.
Error cannot_split(std::span<const Dimension> whole, std::span<const int64_t> parts) {
  Error error("'pipeline.split' cannot make {} of {}", shape_text(parts),
              shape_text(extents_of(whole)));
  size_t next = 0;
  for (const auto& [extent, stride] : whole) {
    const size_t first = next;
    int64_t covered = 1;
    while (next < parts.size() && covered < extent && covered * parts[next] <= extent) {
      covered *= parts[next++];
    }
    if (covered == extent || next == first) continue;
    return std::move(error).hint(fmt::format("{} does not split into {}; {} would", extent,
                                             shape_text(parts.subspan(first, next - first)),
                                             covered));
  }
  return error;
}

}  // namespace

Result<Window> split_dimensions(Window view, std::span<const int64_t> parts) {
  const std::vector<Dimension> whole = std::exchange(view.record, {});
  size_t next = 0;
  for (const auto& [extent, stride] : whole) {
    for (int64_t left = extent; left > 1; ++next) {
      if (next == parts.size() || left % parts[next] != 0) return cannot_split(whole, parts);
      left /= parts[next];
      view.record.push_back({parts[next], parts[next] > 1 ? left * stride : 0});
    }
  }
  for (; next < parts.size(); ++next) {
    if (parts[next] != 1) return cannot_split(whole, parts);
    view.record.push_back({1, 0});
  }
  return view;
}

Result<Window> arrange_dimensions(Window view, std::span<const Walk> walks,
                                  std::vector<int64_t> starts) {
  const std::vector<Dimension> original = std::exchange(view.record, {});
  starts.resize(original.size());
  for (size_t i = 0; i < original.size(); ++i) {
    int64_t last = starts[i];
    for (const Walk& walk : walks) {
      if (walk.dimension == i && last <= INT32_MAX) last += (walk.extent - 1) * walk.step;
    }
    if (last >= original[i].extent) {
      return Error("'pipeline.arrange' needs {} places along dimension {}, which has {}", last + 1,
                   i, original[i].extent);
    }
    view.offset += starts[i] * original[i].stride;
  }
  for (const auto& [extent, step, dimension] : walks) {
    view.record.push_back({extent, extent > 1 ? step * original[dimension].stride : 0});
  }
  return view;
}

std::vector<int64_t> extents_of(std::span<const Dimension> dimensions) {
  std::vector<int64_t> extents;
  for (const Dimension& dimension : dimensions) extents.push_back(dimension.extent);
  return extents;
}

std::string shape_text(std::span<const int64_t> extents) {
  std::string text;
  for (const int64_t extent : extents) text += (text.empty() ? "" : "x") + std::to_string(extent);
  return text.empty() ? "1" : text;
}

}  // namespace heddle::ir
