// Puts an allocation into effect, and builds the stack frame that it needs. Whichever way the stack
// grows, the frame is in this order:
//
//   stack pointer ->
//                     arguments of calls
//                     saved registers
//                     spilled values
//                     local memory, unless it is static
//                     the return address, if a call pushes it
//   the caller's  ->
//                     this function's arguments
#pragma once

#include "codegen/allocator.h"

namespace heddle::codegen {

/// Until the frame is built, the third immediate of kSpill and kReload says where the first counts
/// from: the spill area's lowest byte, this function's stack pointer, or its caller's.
enum StackArea : uint8_t { kSpillArea, kOutgoingArea, kIncomingArea };

/// Makes the registers that `allocation` places physical, turns copies to and from slots into
/// kSpill and kReload, and drops the instructions that make no code.
void apply_allocation(Function& function, const Allocation& allocation);

/// Does that first. Afterwards `stack_bytes`, `local_offset` and `clobbers` are known. Fails if the
/// frame is too large, or needs more alignment than the stack has.
Status build_frame(Function& function, const Allocation& allocation);

}  // namespace heddle::codegen
