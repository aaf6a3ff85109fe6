// How a kernel finds its parts of scratch memory.
#pragma once

#include "ir/builder.h"
#include "support/dispatch.h"

namespace heddle::dispatch {

/// Lanes that run at once never share a cache line, and a worker's buffers are aligned so.
constexpr uint32_t kLaneAlignment = 64;

/// These read the parameters of the kernel that `builder` writes.
ir::Value load_slot(ir::Builder& builder, size_t index, ir::Type type);
ir::Value scratch_address(ir::Builder& builder, const DispatchPlan& plan);

/// Reserves `bytes` for each of `lanes`, and returns the address of this lane's.
ir::Value reserve_for_lanes(ir::Builder& builder, DispatchPlan& plan, uint32_t lanes,
                            uint64_t bytes, uint32_t alignment = kLaneAlignment);

/// Records a fault in the plan, and stores its number.
void report_fault(ir::Builder& builder, DispatchPlan& plan, Location location, std::string message);

}  // namespace heddle::dispatch
