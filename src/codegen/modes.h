// Keeps mode registers, such as one for rounding, from being set more often than they change.
//
// Lowering sets a mode before each instruction that reads it. Here a loop that wants only one value
// gets it before it starts, and then each setting that changes nothing on any path is dropped.
#pragma once

#include "codegen/code.h"

namespace heddle::codegen {

/// Modes are unknown at the function's start, and after a call.
void settle_modes(Function& function);

}  // namespace heddle::codegen
