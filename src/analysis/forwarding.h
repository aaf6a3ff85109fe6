// Branches and structured operations hand values on unchanged: to block arguments, and to results.
// This says where each goes, so that an analysis can follow both kinds of control flow alike.
#pragma once

#include "ir/function.h"

namespace heddle::analysis {

/// The values that may take on this operand. Empty if the operation consumes it.
SmallVector<ir::Value, 2> receivers(const ir::Function& function, ir::Use use);

}  // namespace heddle::analysis
