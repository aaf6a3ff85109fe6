#include "sim/core/cells.h"

#include <algorithm>
#include <numeric>
#include <optional>

#include "support/bits.h"
#include "support/error.h"

namespace heddle::sim {
namespace {

using machine::Register;
using enum Register;

/// Where a family of wide registers lies among the wide cells.
struct Layout {
  Register family;
  unsigned first;
  unsigned stride;
};

constexpr unsigned kVectors = 16;
constexpr unsigned kAccumulators = kVectors + 12 * 16;
constexpr unsigned kFifos = kAccumulators + 5 * 64;
static_assert(kFifos + 7 * 16 == kWideCells);

// clang-format off
constexpr Layout kLayouts[] = {
    {kQ0, 0, 4},
    {kWl0, kVectors, 16}, {kWh0, kVectors + 8, 16}, {kX0, kVectors, 16}, {kY0, kVectors, 32},
    {kBmll0, kAccumulators, 64},      {kBmlh0, kAccumulators + 16, 64},
    {kBmhl0, kAccumulators + 32, 64}, {kBmhh0, kAccumulators + 48, 64},
    {kCml0, kAccumulators, 64}, {kCmh0, kAccumulators + 32, 64}, {kDm0, kAccumulators, 64},
    {kLfl0, kFifos, 32}, {kLfh0, kFifos + 16, 32}, {kLf0, kFifos, 32}, {kLfe, kFifos + 64, 0},
    {kSfl, kFifos + 80, 0}, {kSfh, kFifos + 96, 0}, {kSf, kFifos + 80, 0},
};
// clang-format on

std::optional<Cell> first_cell(Register reg) {
  if (cell_of(reg) < kFirstWideCell) return cell_of(reg);
  if (family_of(reg) == kPair0) return cell_of(kR0 + 2 * number_of(reg));
  const Layout* layout = std::ranges::find(kLayouts, family_of(reg), &Layout::family);
  if (layout == std::end(kLayouts)) return std::nullopt;
  return kFirstWideCell + layout->first + layout->stride * number_of(reg);
}

}  // namespace

std::vector<Cell> cells_of(Register reg) {
  const auto first = first_cell(reg);
  if (!first) return {};
  std::vector<Cell> cells(divide_up(width_in_bits(reg), 32));
  std::iota(cells.begin(), cells.end(), *first);
  return cells;
}

// Registers are numbered so that parts come before their groups.
Register register_of(Cell cell) {
  for (unsigned index = 0; index < machine::kRegisterCount; ++index) {
    if (std::ranges::count(cells_of(kR0 + index), cell) != 0) return kR0 + index;
  }
  unreachable("the cell is no register's");
}

}  // namespace heddle::sim
