// Gives every instruction of an arranged function its cycle and its variant.
//
// Blocks are scheduled in order, each starting from what its predecessors leave in flight. Only a
// call, a return and a branch backwards wait for everything to settle. Slots that stay free are
// filled from the successors. A pipelined loop's prologue and epilogue are rigid patterns, which
// the code before and after the loop is fitted around.
#pragma once

#include "codegen/code.h"

namespace heddle::codegen {

/// Afterwards each block has a length, and each instruction a cycle within it. Jumps to the next
/// block are gone. With `is_serial`, each instruction waits for the one before it to settle.
void schedule(Function& function, bool is_serial);

}  // namespace heddle::codegen
