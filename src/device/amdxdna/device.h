// An NPU, reached through the kernel's amdxdna driver alone.
//
// The way is that of libamdf (ROCm/hrx-system), which runs on silicon without XRT: a context with
// no configured compute unit, streams in the firmware's heap that hold absolute addresses, and one
// command for each run of a stream.
#pragma once

#include "device/amdxdna/discovery.h"
#include "device/backend.h"

namespace heddle::device::amdxdna {

/// The error says why the NPU cannot be used, and what to do.
Result<std::shared_ptr<Device>> open_npu(const Npu& npu);

/// As much as is known without opening it.
Description describe(const Npu& npu);

}  // namespace heddle::device::amdxdna
