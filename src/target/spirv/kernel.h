// Writes one kernel as an entry point.
//
// Drivers cut long invocations short: with a watchdog, or, as Mesa's software rasterizer does, by
// silently ending every loop after 65,535 trips. So a kernel counts its trips, and when the host's
// allowance runs out it saves its live values and pauses, to be dispatched again.
#pragma once

#include "ir/function.h"
#include "support/dispatch.h"
#include "target/spirv/module_writer.h"

namespace heddle::spirv {

/// Needs a legalized kernel. Reserves scratch memory for its pauses.
void write_kernel(ModuleWriter& module, const ir::Function& kernel, uint32_t lanes,
                  DispatchPlan& plan);

}  // namespace heddle::spirv
