// Which slots, ports and units are taken in each cycle.
#pragma once

#include <vector>

#include "codegen/machine.h"

namespace heddle::codegen {

class Reservations {
 public:
  /// With an `interval`, cycles that are equal modulo it are one cycle, as in a loop's steady
  /// state.
  explicit Reservations(int interval = 0) : interval_(interval), rows_(interval) {}

  /// An instruction from before cycle 0 leaves only what it holds from then on.
  void add(const Variant& variant, int cycle);
  /// Undoes the `add` of an instruction that fitted. Another in the same cycle that avoids the same
  /// resources must be added again.
  void remove(const Variant& variant, int cycle);
  /// `cycle` is at least 0.
  bool fits(const Variant& variant, int cycle) const { return fits_from(row_of(cycle), variant); }
  /// The first of `variants` that fits, or null.
  const Variant* choose(const Variants& variants, int cycle) const {
    const size_t row = row_of(cycle);
    for (const Variant* variant : variants) {
      if (fits_from(row, *variant)) return variant;
    }
    return nullptr;
  }

  /// Adds what `other` holds from its `cycle` on, which becomes cycle 0.
  void merge(const Reservations& other, int cycle);

 private:
  struct Row {
    ResourceSet held = 0;
    ResourceSet avoided = 0;
  };

  size_t row_of(int cycle) const { return interval_ == 0 ? cycle : cycle % interval_; }

  bool fits_from(size_t row, const Variant& variant) const {
    if (row < rows_.size() && variant.held_cycles > 0 && (rows_[row].held & variant.avoided) != 0)
      return false;
    for (int offset = 0; offset < variant.held_cycles && row < rows_.size(); ++offset) {
      if (((rows_[row].held | rows_[row].avoided) & variant.held[offset]) != 0) return false;
      // A division for each row would take most of the time.
      if (++row == size_t(interval_)) row = 0;
    }
    return true;
  }

  int interval_;
  std::vector<Row> rows_;
};

}  // namespace heddle::codegen
