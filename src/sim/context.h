// What all parts of the array share during one run.
#pragma once

#include "sim/locks.h"
#include "sim/memories.h"
#include "sim/scheduler.h"
#include "sim/simulator.h"

namespace heddle::sim {

struct Context {
  const Submission& submission;
  /// The width of the partition. The tiles beyond it are out of reach.
  int columns;
  Memories& memories;

  Scheduler scheduler;
  Locks locks{scheduler};
  /// When the first task was queued in a shim.
  std::optional<uint64_t> first_transfer;
  RunStats stats;
};

}  // namespace heddle::sim
