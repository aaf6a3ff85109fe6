// `std::max(x[i], 0.0f)` chooses between two addresses and then loads, which keeps the temporary in
// memory and hides the pattern of the access. Loading both and choosing between the values frees
// it.
#pragma once

#include "ir/function.h"

namespace heddle::transform {

/// Rewrites each load through a selection that may give a local, if every choice is known to hold a
/// value. Returns whether there was any.
bool split_selected_loads(ir::Function& function);

}  // namespace heddle::transform
