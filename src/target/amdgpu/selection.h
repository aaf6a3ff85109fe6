// Turns a kernel of High IR into Low IR.
//
// Low IR is still the program of one lane, with the source's branches. It only says what is known
// of the wave: a scalar register holds what is the same in all lanes, `low.cond_br` may part the
// lanes while the other branches may not, and the blocks stand in the order in which a wave prefers
// them (analysis/divergence.h).
#pragma once

#include "ir/module.h"

namespace heddle::amdgpu {

/// A workgroup is one wave.
uint32_t workgroup_size(uint32_t lanes);

/// `kernel` is as `dispatch` leaves it for a GPU, and `lanes` run it. Afterwards it takes what a
/// wave starts with: `(%item: v, %slots: s2, %group: s)`.
Status select_kernel(ir::Function& kernel, uint32_t lanes);

}  // namespace heddle::amdgpu
