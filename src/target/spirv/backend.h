// High IR to a SPIR-V module for Vulkan compute (docs/targets.md).
#pragma once

#include "ir/module.h"
#include "support/dispatch.h"
#include "transform/pass_manager.h"

namespace heddle::spirv {

/// Needs a lowered module with the kernels of `plan`, which it completes and embeds.
Result<Bytes> compile_module(ir::Module& module, DispatchPlan& plan, bool optimize,
                             const transform::PassOptions& passes);

}  // namespace heddle::spirv
