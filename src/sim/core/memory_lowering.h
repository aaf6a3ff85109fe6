// The meaning of the addressing modes, and of scalar loads and stores.
#pragma once

#include "sim/core/step_builder.h"

namespace heddle::sim {

/// An access's address, as a + b + immediate.
Inputs address_of(const StepBuilder& steps);

/// `beside_load` says that the bundle's only other access is a scalar load.
void lower_scalar_access(StepBuilder& steps, bool beside_load);

/// By how much a modifier register, or a walk, steps the pointer. A walk's counters advance.
std::optional<Source> modifier_step(StepBuilder& steps);

/// What the addressing mode does to the pointer and the counters, if anything.
void lower_pointer_step(StepBuilder& steps);

}  // namespace heddle::sim
