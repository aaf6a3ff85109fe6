// Arranges the blocks of an allocated function so that few branches are needed. With five delay
// slots, a branch that is left out saves more than any one instruction.
#pragma once

#include "codegen/code.h"

namespace heddle::codegen {

/// Skips empty blocks, joins straight runs, and orders the blocks so that each follows all but the
/// predecessors that loop back to it. With `copies_tails`, a jump to a short block becomes a copy
/// of it.
///
/// Afterwards the block after a hardware loop, and the second successor of a branch, is the next
/// one. With an exposed pipeline a call ends its block; without one, jumps to the next are gone.
void arrange_blocks(Function& function, bool copies_tails);

}  // namespace heddle::codegen
