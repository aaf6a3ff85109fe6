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
  /// Whoever ends the run with an error adds what it knows.
  Wreck wreck;
  bool wants_spans = submission.observer != nullptr && submission.observer->wants_spans();

  void add_span(const Span& span) const {
    if (wants_spans && span.end > span.begin) submission.observer->add_span(span);
  }
};

}  // namespace heddle::sim
