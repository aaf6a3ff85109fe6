// Turns the branches of one lane into the branches of a wave, which runs with a mask, `exec`.
//
// The wave always goes to the earliest block that any lane needs (analysis/divergence.h). Each
// block at which lanes may wait has a scalar register that holds them, and a *guard* in front that
// makes them the running lanes, or passes on to the next such block if there are none. So no block
// runs without a lane, and where no lane can be waiting a branch stays as it is.
//
// This comes between two rounds of allocation. A vector instruction leaves idle lanes alone, so
// vector registers are allocated before, along the paths of one lane. Scalar ones belong to the
// wave, and are allocated after, along its paths.
#pragma once

#include "codegen/code.h"

namespace heddle::amdgpu {

/// Afterwards a `kBranch` tests only `exec`. Returns the blocks in the order in which to lay them.
/// Fails if lanes may wait in more places than there is room to spill masks for.
Result<std::vector<codegen::BlockIndex>> insert_masks(codegen::Function& function);

}  // namespace heddle::amdgpu
