// What ROCm needs to know of each kernel, as LLVM's "User Guide for AMDGPU Backend" defines it for
// code objects of version 5: a descriptor that the hardware reads, and a note for the runtime.
#pragma once

#include "support/dispatch.h"
#include "target/amdgpu/isa.h"

namespace heddle::amdgpu {

constexpr std::string_view kTargetId = "amdgcn-amd-amdhsa--gfx1151";
constexpr uint32_t kDescriptorBytes = 64;
/// A descriptor's symbol is its kernel's with this suffix.
constexpr std::string_view kDescriptorSuffix = ".kd";

struct Kernel {
  std::string name;
  uint32_t workgroup_size = 1;
  Code code;
  /// One more than the highest that it uses, vcc aside.
  uint32_t scalar_registers = 0;
  uint32_t vector_registers = 0;
  uint32_t scalar_spills = 0;
  uint32_t vector_spills = 0;
  /// Each lane's private memory, which holds the spilled vector registers.
  uint32_t private_bytes = 0;
};

/// `distance` is from the descriptor to the kernel's code.
Bytes write_descriptor(const Kernel& kernel, const DispatchPlan& plan, int64_t distance);
/// The same, as an assembler's directives.
std::string descriptor_text(const Kernel& kernel, const DispatchPlan& plan);

struct Metadata {
  Bytes message_pack;
  /// The same document, for an assembler.
  std::string yaml;
};

Metadata write_metadata(std::span<const Kernel> kernels, const DispatchPlan& plan);

}  // namespace heddle::amdgpu
