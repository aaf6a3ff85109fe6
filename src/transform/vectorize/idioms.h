// Spells the selections of a loop's body as the operations that they amount to. A vector unit has
// one instruction for a minimum, and a reduction is plain to see once it is written with one.
#pragma once

#include "ir/function.h"

namespace heddle::transform {

/// Returns whether anything changed.
bool recognize_idioms(ir::Function& function, ir::Block block);

}  // namespace heddle::transform
