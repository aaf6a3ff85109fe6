// Says why a run failed in the terms of its source: the worker, the buffer and the line.
#pragma once

#include <map>

#include "debug/guard.h"

namespace heddle::debug {

/// The cores that were watched.
using Guards = std::map<machine::Tile, Guard>;

/// What is known of a failed run.
struct Scene {
  const Atlas& atlas;
  const Guards& guards;
  const sim::Wreck& wreck;

  /// Null if the core was not watched.
  const Guard* guard(machine::Tile tile) const;
  /// The innermost line of the user's own that the core is at, given its program address.
  Location line_of(machine::Tile tile, uint32_t address) const;
  /// Such as "'mix' on tile (0,2) waits for a record of 'a'".
  std::string describe(const sim::Wreck::Core& core) const;
};

/// None if the simulator's own words are as good as any.
std::optional<Error> explain(const Scene& scene);

/// Follows who waits for whom, from the host on, to a cycle or to someone who has stopped.
std::optional<Error> explain_deadlock(const Scene& scene);

}  // namespace heddle::debug
