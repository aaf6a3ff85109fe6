#include "codegen/reservations.h"

namespace heddle::codegen {

void Reservations::add(const Variant& variant, int cycle) {
  for (int offset = std::max(0, -cycle); offset < variant.held_cycles; ++offset) {
    const size_t row = row_of(cycle + offset);
    if (row >= rows_.size()) rows_.resize(row + 2 * kReservationCycles);
    rows_[row].held |= variant.held[offset];
    if (offset == 0) rows_[row].avoided |= variant.avoided;
  }
}

void Reservations::remove(const Variant& variant, int cycle) {
  for (int offset = std::max(0, -cycle); offset < variant.held_cycles; ++offset) {
    Row& row = rows_[row_of(cycle + offset)];
    row.held &= ~variant.held[offset];
    if (offset == 0) row.avoided &= ~variant.avoided;
  }
}

bool Reservations::fits(const Variant& variant, int cycle) const {
  size_t index = row_of(cycle);
  for (int offset = 0; offset < variant.held_cycles && index < rows_.size(); ++offset) {
    const Row& row = rows_[index];
    // A division for each row would take most of the time.
    if (++index == size_t(interval_)) index = 0;
    if (((row.held | row.avoided) & variant.held[offset]) != 0) return false;
    if (offset == 0 && (row.held & variant.avoided) != 0) return false;
  }
  return true;
}

const Variant* Reservations::choose(const Variants& variants, int cycle) const {
  for (const Variant* variant : variants) {
    if (fits(*variant, cycle)) return variant;
  }
  return nullptr;
}

void Reservations::merge(const Reservations& other, int cycle) {
  for (size_t row = 0; row + cycle < other.rows_.size(); ++row) {
    if (row == rows_.size()) rows_.emplace_back();
    rows_[row].held |= other.rows_[row + cycle].held;
    rows_[row].avoided |= other.rows_[row + cycle].avoided;
  }
}

}  // namespace heddle::codegen
