// Gives any control-flow graph, irreducible ones too, the nested shape that SPIR-V demands.
//
// A block with one predecessor goes inside that predecessor's `if` or `else`. The other blocks are
// numbered so that each loop is a run of numbers, and a variable holds the number that runs next.
// A part runs if that number is among its own, and a loop goes round while it is. Any jump is then
// an assignment, and so is resuming a kernel that has paused.
#pragma once

#include <vector>

#include "ir/function.h"

namespace heddle::spirv {

/// One numbered block, or a sequence of parts.
struct Part {
  ir::Block block;
  std::vector<Part> parts;
  bool is_loop = false;
  uint32_t first = 0;
  uint32_t last = 0;
  /// Itself included.
  uint32_t loops = 0;
};

struct Structure {
  /// A sequence, in which the entry block has number 0.
  Part body;
  /// The numbered block that holds each block, which may be itself.
  SideTable<ir::Block, ir::Block> root;
  SideTable<ir::Block, uint32_t> number;
  /// A kernel pauses only on its way back to the start of a loop. These values outlive that.
  std::vector<ir::Value> live_at_pauses;
};

/// Every block must be reachable.
Structure find_structure(const ir::Function& function);

}  // namespace heddle::spirv
