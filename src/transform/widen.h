// On a 64-bit target, works out in 64 bits an index that is extended anyway.
//
// A C++ loop over an `int` truncates its counter, computes with that, and extends the result. Where
// nothing wraps, the casts can go; the address is then plainly linear in the counter.
#pragma once

#include "ir/function.h"

namespace heddle::transform {

/// The function is flat. Returns whether it changed.
bool widen_indexes(ir::Function& function);

}  // namespace heddle::transform
