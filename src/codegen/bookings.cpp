#include "codegen/bookings.h"

#include <algorithm>

namespace heddle::codegen {

template <typename Visit>
bool Bookings::for_each_cell(const LiveRange& range, Unit unit, Visit&& visit) const {
  constexpr uint64_t kAll = ~uint64_t{0};
  for (const Segment& segment : range) {
    const size_t last = (segment.end - 1) / 64;
    uint64_t mask = kAll << segment.begin % 64;
    for (size_t word = segment.begin / 64; word <= last; ++word, mask = kAll) {
      if (word == last) mask &= kAll >> (63 - (segment.end - 1) % 64);
      if (!visit(word * units_ + unit, mask)) return false;
    }
  }
  return true;
}

template <typename Visit>
bool Bookings::for_each_cell(Register reg, Register place, Visit&& visit) const {
  Unit own = function_[reg].first_unit;
  for (const Unit unit : function_.machine.registers.units(place)) {
    if (!for_each_cell(live_.ranges[own++], unit, visit)) return false;
  }
  return true;
}

Bookings::Bookings(const Function& function, const LiveRanges& live)
    : function_(function),
      live_(live),
      units_(function.machine.registers.unit_count()),
      cells_(size_t{live.block_starts.back() / 64 + 1} * units_) {
  entries_.reserve(2 * size_t{function.unit_count});
  for (Unit unit = 0; unit < units_; ++unit) {
    for_each_cell(live.ranges[unit], unit, [&](size_t cell, uint64_t mask) {
      cells_[cell].taken |= mask;
      return true;
    });
  }
}

bool Bookings::is_free(Register reg, Register place) const {
  return for_each_cell(
      reg, place, [&](size_t cell, uint64_t mask) { return (cells_[cell].taken & mask) == 0; });
}

void Bookings::book(Register reg, Register place, float weight) {
  for_each_cell(reg, place, [&](size_t index, uint64_t mask) {
    Cell& cell = cells_[index];
    cell.taken |= mask;
    if (cell.first != 0 && entries_[cell.first].owner == reg) {
      entries_[cell.first].positions |= mask;
    } else {
      entries_.push_back({mask, reg, weight, cell.first});
      cell.first = entries_.size() - 1;
    }
    return true;
  });
}

void Bookings::cancel(Register reg, Register place) {
  for_each_cell(reg, place, [&](size_t index, uint64_t mask) {
    cells_[index].taken &= ~mask;
    uint32_t* link = &cells_[index].first;
    while (*link != 0 && entries_[*link].owner != reg) link = &entries_[*link].next;
    if (*link != 0) *link = entries_[*link].next;
    return true;
  });
}

float Bookings::heaviest_owner(Register reg, Register place, float limit) const {
  float heaviest = 0;
  const bool are_lighter = for_each_cell(reg, place, [&](size_t index, uint64_t mask) {
    mask &= cells_[index].taken;
    for (uint32_t link = cells_[index].first; link != 0 && mask != 0; link = entries_[link].next) {
      const Entry& entry = entries_[link];
      if ((entry.positions & mask) == 0) continue;
      if (entry.weight >= limit) return false;
      mask &= ~entry.positions;
      heaviest = std::max(heaviest, entry.weight);
    }
    return mask == 0;
  });
  return are_lighter ? heaviest : limit;
}

std::vector<Register> Bookings::find_owners(Register reg, Register place) const {
  std::vector<Register> owners;
  for_each_cell(reg, place, [&](size_t index, uint64_t mask) {
    for (uint32_t link = cells_[index].first; link != 0; link = entries_[link].next) {
      const Entry& entry = entries_[link];
      if ((entry.positions & mask) == 0) continue;
      if (owners.empty() || owners.back() != entry.owner) owners.push_back(entry.owner);
    }
    return true;
  });
  std::sort(owners.begin(), owners.end());
  owners.erase(std::unique(owners.begin(), owners.end()), owners.end());
  return owners;
}

}  // namespace heddle::codegen
