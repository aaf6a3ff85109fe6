// Leaves only operations that one SPIR-V instruction does exactly under Vulkan's rules.
#pragma once

#include "ir/evaluate.h"
#include "ir/function.h"

namespace heddle::spirv {

/// What the run-time library must do, since Vulkan lets a device approximate it.
bool lacks(const ir::Arithmetic& operation);

/// Needs a kernel without vectors, calls, locals, globals or block moves.
Status legalize(ir::Function& kernel);

}  // namespace heddle::spirv
