// The operations that a watched program has besides its own. See watch.h.
#pragma once

#include "sim/core/block.h"

namespace heddle::sim {

/// Counts one issue of the bundle at the immediate.
const Operation* count_bundle(const Operation* operation, CoreState& state);

/// For the end of a block that `bundle` branches from: tells the watch of a call or a return.
std::optional<Operation> branch_probe(const LoweredBundle& bundle);

/// Surrounds the accesses among the finished `steps` of `block`, and follows the writes to sp.
void add_probes(const Block& block, Watching watching, std::vector<Step>& steps);

}  // namespace heddle::sim
