// Vectors of i1, which are bits in r registers.
//
// A comparison gives a bit for each lane of one x register: 16, 32 or, in a pair, 64. A selection
// takes the same. So a mask keeps the grouping that it was made with, until a user wants another.
#pragma once

#include "target/xdna/core/vector/emitter.h"

namespace heddle::xdna {

/// The grouping in which masks pass between blocks.
constexpr unsigned kWordLanes = 32;

struct Mask {
  /// Bits past the vector's end, or above a group of 16, hold anything.
  ir::Values groups;
  unsigned group_lanes = kWordLanes;
  bool is_inverted = false;
};

/// The same `lanes` bits in groups of `group_lanes`.
Mask regroup(LowBuilder& low, const Mask& mask, unsigned lanes, unsigned group_lanes);

/// In r registers, and not inverted.
ir::Values plain_groups(LowBuilder& low, const Mask& mask, unsigned lanes, unsigned group_lanes);

/// `andi`, `ori` or `xori`.
Mask combine_masks(LowBuilder& low, ir::Opcode opcode, const Mask& left, const Mask& right,
                   unsigned lanes);

}  // namespace heddle::xdna
