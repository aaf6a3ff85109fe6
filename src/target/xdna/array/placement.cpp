#include "target/xdna/array/placement.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <utility>

namespace heddle::xdna {
namespace {

/// One lane of the crews from `lowest` up.
struct Stack {
  size_t lowest;
  int lane;
  int height;
  /// The column that an even spread would give it.
  int column = 0;
};

}  // namespace

Placement place_workers(std::span<const Crew> crews, int columns) {
  Placement tiles;
  std::vector<Stack> stacks;
  int workers = 0;
  for (size_t crew = 0; crew < crews.size(); ++crew) {
    tiles.emplace_back(crews[crew].lanes);
    workers += crews[crew].lanes;
    for (int lane = 0; lane < crews[crew].lanes && !crews[crew].below; ++lane) {
      stacks.push_back({crew, lane, stack_height(crews, crew)});
    }
  }
  std::stable_sort(stacks.begin(), stacks.end(), [&](const Stack& a, const Stack& b) {
    return (2 * a.lane + 1) * crews[b.lowest].lanes < (2 * b.lane + 1) * crews[a.lowest].lanes;
  });
  int before = 0;
  for (Stack& stack : stacks) {
    stack.column = before * columns / workers;
    before += stack.height;
  }

  // The tallest go first, so that each finds room.
  std::stable_sort(stacks.begin(), stacks.end(),
                   [](const Stack& a, const Stack& b) { return a.height > b.height; });
  std::array<int, machine::kColumns> filled{};
  for (const Stack& stack : stacks) {
    const auto cost = [&](int column) {
      return std::pair(filled[column] + stack.height > machine::kComputeRows,
                       std::abs(column - stack.column));
    };
    int nearest = 0;
    for (int column = 1; column < columns; ++column) {
      if (cost(column) < cost(nearest)) nearest = column;
    }
    for (std::optional<size_t> crew = stack.lowest; crew; crew = crews[*crew].above) {
      tiles[*crew][stack.lane] = {nearest, machine::kFirstComputeRow + filled[nearest]++};
    }
  }
  return tiles;
}

}  // namespace heddle::xdna
