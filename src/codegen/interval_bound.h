// How often a loop's iterations can start at best: no sooner than its busiest resource is free
// again, nor than its longest recurrence has come round.
#pragma once

#include "codegen/dependence.h"

namespace heddle::codegen {

/// All of a hardware loop but its end.
std::vector<Node> loop_nodes(const Function& function, Block& loop);

/// In cycles.
int resource_bound(const Machine& machine, std::span<const Node> nodes);

/// The earliest cycle of each node, by Bellman and Ford; or a cycle of edges that does not fit the
/// interval, where there is one.
struct Paths {
  std::vector<int> earliest;
  std::vector<uint32_t> overlong_cycle;
};

Paths find_paths(std::span<const Dependence> edges, size_t nodes, int interval);

/// No schedule of a loop's instructions has a shorter interval than `cycles`.
struct IntervalBound {
  int cycles = 1;
  std::string cause;
};

IntervalBound find_interval_bound(const Function& function, Block& loop);

}  // namespace heddle::codegen
