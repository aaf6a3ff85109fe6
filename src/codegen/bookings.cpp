#include "codegen/bookings.h"

#include <algorithm>

namespace heddle::codegen {

void Bookings::add_runs(const LiveRange& range, unsigned part, Claim& claim) const {
  constexpr uint64_t kAll = ~uint64_t{0};
  auto& runs = claim.runs;
  for (const Segment& segment : range) {
    const size_t last = (segment.end - 1) / 64;
    uint64_t mask = kAll << segment.begin % 64;
    for (size_t word = segment.begin / 64; word <= last; ++word, mask = kAll) {
      if (word == last) mask &= kAll >> (63 - (segment.end - 1) % 64);
      if (!runs.empty() && runs.back().first_cell == word * units_ && runs.back().part == part) {
        runs.back().positions |= mask;
      } else {
        runs.push_back({word * units_, part, mask});
      }
    }
  }
}

Bookings::Bookings(const Function& function, const LiveRanges& live)
    : function_(function),
      live_(live),
      units_(function.machine.registers.unit_count()),
      cells_(size_t{live.block_starts.back() / 64 + 1} * units_) {
  entries_.reserve(2 * size_t{function.unit_count});
  Claim physical{kNoRegister};
  for (Unit unit = 0; unit < units_; ++unit) add_runs(live.ranges[unit], unit, physical);
  for (const Claim::Run& run : physical.runs)
    cells_[run.first_cell + run.part].taken |= run.positions;
}

Claim Bookings::claim_of(Register reg) const {
  Claim claim{reg};
  const Units units = function_.units(reg);
  for (unsigned part = 0; part < units.size(); ++part)
    add_runs(live_.ranges[units[part]], part, claim);
  return claim;
}

void Bookings::book(const Claim& claim, Register place, float weight) {
  for_each_cell(claim, place, [&](size_t index, uint64_t mask) {
    Cell& cell = cells_[index];
    cell.taken |= mask;
    entries_.push_back({mask, claim.reg, weight, cell.first});
    cell.first = entries_.size() - 1;
    return true;
  });
}

void Bookings::cancel(const Claim& claim, Register place) {
  for_each_cell(claim, place, [&](size_t index, uint64_t mask) {
    cells_[index].taken &= ~mask;
    uint32_t* link = &cells_[index].first;
    while (*link != 0 && entries_[*link].owner != claim.reg) link = &entries_[*link].next;
    if (*link != 0) *link = entries_[*link].next;
    return true;
  });
}

float Bookings::heaviest_owner(const Claim& claim, Register place, float limit) const {
  float heaviest = 0;
  const bool are_lighter = for_each_cell(claim, place, [&](size_t index, uint64_t mask) {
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

std::vector<Register> Bookings::find_owners(const Claim& claim, Register place) const {
  std::vector<Register> owners;
  for_each_cell(claim, place, [&](size_t index, uint64_t mask) {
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
