// Moves bytes by any distances in a few steps, as a barrel shifter does.
//
// Each stage rotates the register by a power of two, and selects the bytes whose distance has that
// bit. Two bytes may want one place on the way; the loser waits for another pass. One pass serves
// any odd stride, such as that of a colour among RGB pixels, and any order-keeping spreading or
// closing up.
#pragma once

#include "target/xdna/core/vector/shuffle_plan.h"

namespace heddle::xdna {

/// At least one byte must be wanted.
ShufflePlan route_through_network(const BytePicks& picks);

}  // namespace heddle::xdna
