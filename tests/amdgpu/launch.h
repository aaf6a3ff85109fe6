// Does for the emulator what a host does for a GPU, as docs/amdgpu.md describes it.
#pragma once

#include "amdgpu/wave.h"

namespace heddle::testing {

struct LaunchArguments {
  /// For the buffer parameters, in order. The kernels change them.
  std::vector<std::span<uint8_t>> buffers;
  /// For the others.
  std::vector<uint64_t> values;
};

struct LaunchReport {
  /// The slots of a plain function's results.
  std::vector<uint64_t> results;
  /// Instructions run, by all waves.
  uint64_t steps = 0;
};

/// Runs each dispatch of the object's plan. The code is that of `listing`.
Result<LaunchReport> launch(ByteSpan object, const Listing& listing,
                            const LaunchArguments& arguments);

}  // namespace heddle::testing
