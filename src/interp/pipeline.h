// The meaning of a pipeline: each node runs to its end, in order, and every flow is kept whole.
// Slots and their capacity only matter to speed, so they play no part.
#pragma once

#include "interp/interpreter.h"

namespace heddle::interp {

Status run_pipeline(const ir::Function& function, std::span<const Argument> arguments,
                    const Limits& limits);

}  // namespace heddle::interp
