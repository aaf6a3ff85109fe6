// The first step of legalization: replaces the operations that the core has at no width by simpler
// ones of the same width, or by calls.
#pragma once

#include "target/xdna/core/legalize/runtime.h"

namespace heddle::xdna {

/// Floats become integers of their width, whose arithmetic must be calls by now.
Status expand_operations(ir::Function& function, Runtime& runtime);

/// Gives each local buffer its size as a constant, or fails.
Status fix_local_sizes(ir::Function& function);

}  // namespace heddle::xdna
