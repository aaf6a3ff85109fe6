// The file that ROCm loads: an ELF shared object, laid out as ld.lld would lay it. Nothing in it
// needs relocating. The plan lies in a section that is not loaded.
#pragma once

#include "target/amdgpu/metadata.h"

namespace heddle::amdgpu {

/// A loader aligns the file to a page, and so nothing in it can ask for more.
constexpr uint64_t kPageBytes = 4096;

/// The globals that no kernel writes, one after another.
struct Constants {
  Bytes bytes;
  uint32_t alignment = 1;
};

Bytes write_code_object(std::span<const Kernel> kernels, const Constants& constants,
                        const DispatchPlan& plan);

/// Text from which llvm-mc and ld.lld make the same code, descriptors and metadata.
std::string write_assembly(std::span<const Kernel> kernels, const Constants& constants,
                           const DispatchPlan& plan);

}  // namespace heddle::amdgpu
