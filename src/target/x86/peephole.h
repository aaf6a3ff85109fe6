// Improvements that show only once registers are allocated.
#pragma once

#include "codegen/code.h"
#include "target/x86/machine.h"

namespace heddle::x86 {

/// Takes a spilled value from a register that still holds it, or lets its user read the stack, and
/// moves a loop's decrement down to the branch, which then needs no test.
void improve_blocks(codegen::Function& function, const X86Machine& machine);

}  // namespace heddle::x86
