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
  void book(Register reg, Register place);
  void cancel(Register reg, Register place);
  /// Sets `owners` to those in the way, each once. Returns false if one cannot move.
  bool find_owners(Register reg, Register place, std::vector<Register>& owners) const;

 private:
  struct Cell {
    uint64_t taken = 0;
    /// The first of its entries, or 0.
    uint32_t first = 0;
  };
  struct Entry {
    uint64_t positions;
    Register owner;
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
