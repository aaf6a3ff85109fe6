// Spells the selections of a loop's body, and what C++ has promoted to `int`, as the operations
// that they amount to. A vector unit has one instruction for a minimum, and a reduction or a
// counter is plain to see once it is written with one operation of its own type.
#pragma once

#include "analysis/loops.h"

namespace heddle::transform {

/// The loop has a preheader, and all its work in its header. Returns whether anything changed.
bool recognize_idioms(ir::Function& function, const analysis::Loop& loop);

}  // namespace heddle::transform
