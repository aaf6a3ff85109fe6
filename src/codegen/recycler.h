// Makes the values of a loop's body take turns in as many registers as there are.
//
// A modulo scheduler starts everything as early as it can, so it may keep more values at once than
// fit. Once they share registers, each must wait for the last reader of the one before it, and
// every schedule that respects the dependences fits.
#pragma once

#include "codegen/code.h"

namespace heddle::codegen {

/// Changes only registers of `classes` that have no unit in `live_out`, which is in rising order.
void recycle_registers(Function& function, Block& loop, ClassSet classes,
                       std::span<const Unit> live_out);

}  // namespace heddle::codegen
