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

void Reservations::merge(const Reservations& other, int cycle) {
  for (size_t row = 0; row + cycle < other.rows_.size(); ++row) {
    if (row == rows_.size()) rows_.emplace_back();
    rows_[row].held |= other.rows_[row + cycle].held;
    rows_[row].avoided |= other.rows_[row + cycle].avoided;
  }
}

}  // namespace heddle::codegen
