// What two bundles must not do within a few cycles of each other. Silicon checks none of it.
#pragma once

#include <optional>
#include <string>

#include "sim/core/lowering.h"

namespace heddle::sim {

/// From this distance on, no later bundle is affected by this one.
unsigned reach_of(const LoweredBundle& bundle);

/// What is wrong if `later` issues `distance` cycles after `earlier`. At 0 they are one bundle.
std::optional<std::string> find_hazard(const LoweredBundle& earlier, const LoweredBundle& later,
                                       unsigned distance, Sharing sharing);

}  // namespace heddle::sim
