// The file that ROCm loads: an ELF shared object, laid out as ld.lld would lay it. Nothing in it
// needs relocating. The plan lies in a section that is not loaded.
#pragma once

#include "target/amdgpu/metadata.h"

namespace heddle::amdgpu {

/// `encoded_plan` is stored as it is.
Bytes write_code_object(std::span<const Kernel> kernels, const DispatchPlan& plan,
                        ByteSpan encoded_plan);

/// Text from which llvm-mc and ld.lld make the same code, descriptors and metadata.
std::string write_assembly(std::span<const Kernel> kernels, const DispatchPlan& plan);

}  // namespace heddle::amdgpu
