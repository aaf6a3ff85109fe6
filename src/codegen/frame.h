// Puts an allocation into effect, and builds the stack frame that it needs.
//
//   stack pointer ->
//                     arguments of calls
//                     spilled values
//                     saved registers
//   the caller's  ->
//                     this function's arguments
//
// Local buffers are not here. Nothing recurses, so the target gives them fixed addresses, and the
// frame stays within the short reach of a spill.
#pragma once

#include "codegen/allocator.h"

namespace heddle::codegen {

/// Afterwards all registers are physical, and `stack_bytes` and `clobbers` are known. Fails if the
/// frame is out of reach.
Status build_frame(Function& function, const Allocation& allocation);

}  // namespace heddle::codegen
