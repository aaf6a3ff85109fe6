// Spells out an allocated function as machine instructions.
//
// A spilled vector register goes to the lane's private memory. A spilled scalar goes to one lane of
// a vector register above those that the kernel uses otherwise.
#pragma once

#include "codegen/code.h"
#include "target/amdgpu/metadata.h"

namespace heddle::amdgpu {

/// By global, its place within the constant data.
using GlobalOffsets = SideTable<ir::Name, int32_t>;

/// Fills in the code of `kernel`, and its counts of registers. `order` is of insert_masks.
void expand(const codegen::Function& function, std::span<const codegen::BlockIndex> order,
            const GlobalOffsets& globals, Kernel& kernel);

}  // namespace heddle::amdgpu
