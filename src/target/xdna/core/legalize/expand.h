// The first step of legalization: replaces the operations that the core has at no width by simpler
// ones of the same width, or by calls.
#pragma once

#include "target/xdna/core/legalize/runtime.h"

namespace heddle::xdna {

/// Floats become integers of their width, so they can be moved; arithmetic on them is refused.
Status expand_operations(ir::Function& function, Runtime& runtime);

}  // namespace heddle::xdna
