// Has a block of many integer matrix sums work on two at a time.
//
// A kernel that takes 2x2 tiles or more together saves loads, but its sums all end at once, and the
// multiplier waits while they leave the five accumulators. Two sums keep it busy, and the load
// units have room to fetch the factors again for each pair.
#pragma once

#include "ir/function.h"

namespace heddle::xdna {

/// The last step before selection, as common subexpressions would be merged again.
void pair_sums(ir::Function& function);

}  // namespace heddle::xdna
