// Puts an `s_waitcnt` before each instruction that touches a register that a load has yet to fill.
//
// Nothing in the hardware stops such an instruction. Vector loads return in order, so it may leave
// the later ones outstanding; scalar loads do not, so it waits for them all.
//
// These waits are the only hazards that the back end can meet. Of those that LLVM knows for
// gfx1151, the rest need 64-lane waves, matrix instructions, lane permutes, exports or the local
// data share. That between a transcendental and its user ends with gfx1103.
#pragma once

#include "target/amdgpu/isa.h"

namespace heddle::amdgpu {

void insert_waits(Code& code);

}  // namespace heddle::amdgpu
