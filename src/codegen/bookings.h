// Which physical units are taken at which positions, and by whom.
//
// Each unit has a bit for each position, so a range is tried against a register 64 positions at a
// time. The owners are looked at only to evict them.
#pragma once

#include "codegen/live_ranges.h"

namespace heddle::codegen {

/// The positions that a register needs, in a form that is quick to try in many places.
struct Claim {
  struct Run {
    /// The cell of unit 0 for these 64 positions.
    size_t first_cell;
    /// Which of the register's units.
    unsigned part;
    uint64_t positions;
  };
  Register reg;
  SmallVector<Run, 16> runs;
};

class Bookings {
 public:
  /// Starts with what physical registers themselves take.
  Bookings(const Function& function, const LiveRanges& live);

  /// Of a whole virtual register.
  Claim claim_of(Register reg) const;

  // In these, `place` is a member of the class of the claim's register.

  bool is_free(const Claim& claim, Register place) const {
    return for_each_cell(
        claim, place, [&](size_t cell, uint64_t mask) { return (cells_[cell].taken & mask) == 0; });
  }
  void book(const Claim& claim, Register place, float weight);
  void cancel(const Claim& claim, Register place);
  /// The weight of the heaviest in the way. It stops at `limit`, which is also what a physical
  /// register weighs.
  float heaviest_owner(const Claim& claim, Register place, float limit) const;
  /// The virtual registers in the way, each once.
  std::vector<Register> find_owners(const Claim& claim, Register place) const;

 private:
  struct Cell {
    uint64_t taken = 0;
    /// The first of its entries, or 0.
    uint32_t first = 0;
  };
  struct Entry {
    uint64_t positions;
    Register owner;
    float weight;
    uint32_t next;
  };

  /// Calls `visit` with a cell's index and a mask of positions, for as long as it returns true.
  template <typename Visit>
  bool for_each_cell(const Claim& claim, Register place, Visit&& visit) const {
    const Units units = function_.machine.registers.units(place);
    for (const Claim::Run& run : claim.runs) {
      if (!visit(run.first_cell + units[run.part], run.positions)) return false;
    }
    return true;
  }
  void add_runs(const LiveRange& range, unsigned part, Claim& claim) const;

  const Function& function_;
  const LiveRanges& live_;
  const Unit units_;
  /// For each run of 64 positions, one for each unit.
  std::vector<Cell> cells_;
  std::vector<Entry> entries_ = {Entry()};
};

}  // namespace heddle::codegen
