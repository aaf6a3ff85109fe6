// Which physical units are taken at which positions, and by whom.
//
// Each unit has a bit for each position, so a range is tried against a register 64 positions at a
// time. The owners are looked at only to evict them.
#pragma once

#include "codegen/live_ranges.h"

namespace heddle::codegen {

class Bookings {
 public:
  /// Starts with what physical registers themselves take.
  Bookings(const Function& function, const LiveRanges& live);

  /// In these, `reg` is a whole virtual register, and `place` a member of its class.
  bool is_free(Register reg, Register place) const;
  void book(Register reg, Register place, float weight);
  void cancel(Register reg, Register place);
  /// The weight of the heaviest in the way. It stops at `limit`, which is also what a physical
  /// register weighs.
  float heaviest_owner(Register reg, Register place, float limit) const;
  /// The virtual registers in the way, each once.
  std::vector<Register> find_owners(Register reg, Register place) const;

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
  bool for_each_cell(Register reg, Register place, Visit&& visit) const;
  template <typename Visit>
  bool for_each_cell(const LiveRange& range, Unit unit, Visit&& visit) const;

  const Function& function_;
  const LiveRanges& live_;
  const Unit units_;
  /// For each run of 64 positions, one for each unit.
  std::vector<Cell> cells_;
  std::vector<Entry> entries_ = {Entry()};
};

}  // namespace heddle::codegen
