// The meaning of loads, stores and pointer steps, in all their addressing modes.
#pragma once

#include "sim/core/step_builder.h"

namespace heddle::sim {

/// For a form with an addressing mode. `beside_load` says that a load came earlier in the bundle.
void lower_addressed(StepBuilder& steps, bool beside_load);

}  // namespace heddle::sim
