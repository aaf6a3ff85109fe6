// The order in which a descriptor visits memory: nested loops, some with padding at their ends.
#pragma once

#include "machine/array/dma.h"

namespace heddle::sim {

/// Words that the innermost dimension visits without a break.
struct AddressRun {
  uint64_t address = 0;
  /// Bytes from one word to the next.
  uint64_t stride = 0;
  uint32_t words = 0;
  /// The words are padding, and have no address.
  bool padding = false;
};

class AddressWalk {
 public:
  AddressWalk() = default;
  explicit AddressWalk(const machine::Descriptor& descriptor);

  uint32_t remaining() const { return remaining_; }
  /// The next words, of which there is at least one.
  AddressRun run() const;
  /// Passes some of the words of run().
  void advance(uint32_t words);

 private:
  uint64_t base_ = 0;
  uint32_t remaining_ = 0;
  std::array<machine::Dimension, 4> dimensions_;
  /// How far each dimension has come, its padding included.
  std::array<uint32_t, 4> positions_{};
};

}  // namespace heddle::sim
