#include "sim/address_walk.h"

#include <algorithm>

namespace heddle::sim {
namespace {

using machine::Dimension;

bool is_padding(const Dimension& dimension, uint32_t position) {
  return position < dimension.pad_before ||
         (dimension.wrap != 0 && position >= dimension.pad_before + dimension.wrap);
}

uint32_t padded_size(const Dimension& dimension) {
  return dimension.pad_before + dimension.wrap + dimension.pad_after;
}

}  // namespace

AddressWalk::AddressWalk(const machine::Descriptor& descriptor)
    : base_(descriptor.address +
            uint64_t{4} * descriptor.iteration.current * descriptor.iteration.step),
      remaining_(descriptor.words),
      dimensions_(descriptor.dimensions) {}

AddressRun AddressWalk::run() const {
  const Dimension& inner = dimensions_[0];
  AddressRun run{.address = base_, .stride = uint64_t{4} * inner.step, .words = remaining_};
  for (size_t i = 0; i < dimensions_.size(); ++i) {
    run.padding |= is_padding(dimensions_[i], positions_[i]);
    run.address += uint64_t{4} * dimensions_[i].step * (positions_[i] - dimensions_[i].pad_before);
  }

  const uint32_t position = positions_[0];
  if (position < inner.pad_before) {
    run.words = std::min(run.words, inner.pad_before - position);
  } else if (inner.wrap != 0) {
    const uint32_t data_end = inner.pad_before + inner.wrap;
    run.words =
        std::min(run.words, (position < data_end ? data_end : padded_size(inner)) - position);
  }
  return run;
}

void AddressWalk::advance(uint32_t words) {
  remaining_ -= words;
  uint32_t carry = words;
  for (size_t i = 0; i < dimensions_.size(); ++i) {
    positions_[i] += carry;
    if (dimensions_[i].wrap == 0 || positions_[i] < padded_size(dimensions_[i])) return;
    positions_[i] = 0;
    carry = 1;
  }
}

}  // namespace heddle::sim
