// Copies and fills whose size is not known, or that may overlap. `rep movsb` takes some thirty
// cycles to start and goes only upward, and an object may not rely on a C library, so these call a
// routine of our own.
#pragma once

#include "ir/function.h"

namespace heddle::x86 {

/// Replaces a `buffer.copy` or a `buffer.fill` by a call, unless selection does it well.
void call_block_move(ir::Function& function, ir::Op op);

}  // namespace heddle::x86
