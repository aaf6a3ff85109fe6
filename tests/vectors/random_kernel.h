// Seeded random C++ kernels that use vector types and all of <heddle/npu.h>.
#pragma once

#include <cstdint>
#include <string>

namespace heddle::testing {

constexpr size_t kKernelBufferBytes = 6144;

/// What a source needs before its kernels.
std::string kernel_preamble();

/// Defines `extern "C" void NAME(const uint8_t* in, uint8_t* out)`, for buffers aligned to 64. With
/// signed overflow wrapping, it has one meaning for any input.
std::string random_kernel(uint64_t seed, const std::string& name);

}  // namespace heddle::testing
