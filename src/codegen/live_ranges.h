// Where in a function each unit holds a value. Two registers can be one if their ranges never meet.
//
// The blocks are laid end to end, and each instruction has two positions: it reads at the first and
// writes at the second. In a pipelined loop iterations overlap, so such a block has one more
// position for each cycle of its steady state.
#pragma once

#include "codegen/liveness.h"

namespace heddle::codegen {

struct Segment {
  uint32_t begin;
  uint32_t end;
  /// Segments with one number hold the same bits, because one was copied from the other.
  uint32_t value;
};

/// In rising order, and apart.
using LiveRange = SmallVector<Segment, 2>;

struct LiveRanges {
  LiveRanges(const Function& function, const Liveness& liveness);

  /// By unit. What a call clobbers is live at that call.
  std::vector<LiveRange> ranges;
  /// The first position of each block, and then the one past the last.
  std::vector<uint32_t> block_starts;
};

/// The cycles in which a value of a pipelined loop holds a unit. A result takes it only when it
/// lands, so a load in flight needs none.
struct Occupancy {
  Unit unit;
  /// One of the registers that have the unit.
  Register reg;
  int first;
  /// At most the loop's interval.
  int cycles;
};

/// One entry for each unit that the scheduled `loop` mentions. A physical one is held throughout,
/// as is any of `live_out`, which is in rising order.
std::vector<Occupancy> find_occupancy(const Function& function, const Block& loop,
                                      std::span<const Unit> live_out);

}  // namespace heddle::codegen
