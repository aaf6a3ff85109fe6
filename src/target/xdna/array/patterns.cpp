#include "target/xdna/array/patterns.h"

#include <algorithm>
#include <numeric>

namespace heddle::xdna {
namespace {

using machine::TileKind;

/// Beyond the run of bytes, two descriptors cannot tell more dimensions apart.
constexpr size_t kMostDimensions = 6;

}  // namespace

void repeat(Pattern& pattern, ir::Dimension outer) {
  if (outer.extent == 1) return;
  if (!pattern.empty() && outer.stride == pattern.back().stride * pattern.back().extent) {
    pattern.back().extent *= outer.extent;
  } else {
    pattern.push_back(outer);
  }
}

Pattern repeated(Pattern pattern, const std::vector<ir::Dimension>& dimensions) {
  std::for_each(dimensions.rbegin(), dimensions.rend(),
                [&](ir::Dimension outer) { repeat(pattern, outer); });
  return pattern;
}

int64_t offset_in(const Pattern& pattern, int64_t index) {
  int64_t offset = 0;
  for (const ir::Dimension& dimension : pattern) {
    offset += index % dimension.extent * dimension.stride;
    index /= dimension.extent;
  }
  return offset;
}

int64_t count_places(const Pattern& pattern) {
  int64_t places = 1;
  for (const ir::Dimension& dimension : pattern) places *= dimension.extent;
  return places;
}

bool is_step(TileKind kind, int64_t stride) {
  return stride > 0 && stride % kWordBytes == 0 &&
         stride / kWordBytes <= machine::descriptor_limits(kind).step;
}

std::optional<machine::Descriptor> walk(TileKind kind, Pattern pattern) {
  const machine::DescriptorLimits limits = machine::descriptor_limits(kind);
  if (pattern[0].extent % kWordBytes != 0) return std::nullopt;
  pattern[0] = {pattern[0].extent / kWordBytes, kWordBytes};
  if (pattern[0].extent == 1 && pattern.size() > 1) pattern.erase(pattern.begin());

  machine::Descriptor descriptor;
  int64_t words = 1;
  for (size_t level = 0; level < pattern.size(); ++level) {
    if (level == static_cast<size_t>(machine::resources(kind).dimensions)) return std::nullopt;
    auto [extent, stride] = pattern[level];
    if (!is_step(kind, stride)) return std::nullopt;
    const bool is_outermost = level + 1 == pattern.size();
    if (!is_outermost && extent > limits.wrap) {
      int64_t factor = limits.wrap;
      while (extent % factor != 0) --factor;
      pattern.insert(pattern.begin() + static_cast<ptrdiff_t>(level) + 1,
                     {extent / factor, stride * factor});
      extent = factor;
    }
    descriptor.dimensions[level] = {.step = static_cast<uint32_t>(stride / kWordBytes),
                                    .wrap = is_outermost ? 0 : static_cast<uint32_t>(extent)};
    words *= extent;
  }
  if (words > limits.words) return std::nullopt;
  descriptor.words = static_cast<uint32_t>(words);
  return descriptor;
}

std::optional<RecordWalk> choose_walk(const Pattern& record) {
  if (record.size() > 1 + kMostDimensions) return std::nullopt;
  std::vector<int64_t> slot_strides = {1};
  for (const ir::Dimension& inner : record)
    slot_strides.push_back(slot_strides.back() * inner.extent);

  // The first order is the slot's own, which wins a tie.
  std::vector<size_t> order(record.size() - 1);
  std::iota(order.begin(), order.end(), 1);
  std::optional<RecordWalk> best;
  do {
    RecordWalk tried{{record[0]}, {record[0]}};
    for (const size_t level : order) {
      repeat(tried.in_host, record[level]);
      repeat(tried.in_slot, {record[level].extent, slot_strides[level]});
    }
    if (best && tried.in_host[0].extent <= best->in_host[0].extent) continue;
    if (walk(TileKind::kShim, tried.in_host) &&
        (tried.in_slot.size() == 1 || walk(TileKind::kCompute, tried.in_slot))) {
      best = std::move(tried);
    }
  } while (std::next_permutation(order.begin(), order.end()));
  return best;
}

}  // namespace heddle::xdna
