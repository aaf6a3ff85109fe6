#include "sim/core/cells.h"

#include <algorithm>

#include "support/bits.h"
#include "support/error.h"

namespace heddle::sim {
namespace {

using machine::Register;
using enum Register;

/// Where a family of wide registers without parts lies among the wide cells.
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
    {kWl0, kVectors, 16}, {kWh0, kVectors + 8, 16},
    {kBmll0, kAccumulators, 64},      {kBmlh0, kAccumulators + 16, 64},
    {kBmhl0, kAccumulators + 32, 64}, {kBmhh0, kAccumulators + 48, 64},
    {kLfl0, kFifos, 32}, {kLfh0, kFifos + 16, 32}, {kLfe, kFifos + 64, 0},
    {kSfl, kFifos + 80, 0}, {kSfh, kFifos + 96, 0},
};
// clang-format on

Cell first_cell(Register unit) {
  if (cell_of(unit) < kFirstWideCell) return cell_of(unit);
  const Layout* layout = std::ranges::find(kLayouts, family_of(unit), &Layout::family);
  return kFirstWideCell + layout->first + layout->stride * number_of(unit);
}

}  // namespace

std::vector<Cell> cells_of(Register reg) {
  std::vector<Cell> cells;
  if (family_of(reg) == kD0) return cells;
  for (const Register unit : units_of(reg)) {
    const Cell first = first_cell(unit);
    for (unsigned word = 0; word < divide_up(width_in_bits(unit), 32); ++word) {
      cells.push_back(first + word);
    }
  }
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
