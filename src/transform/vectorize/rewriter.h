// Puts vector loops in front of a scalar one, which keeps the trips that they leave:
//
//   if there are enough trips, and the checks pass:
//     the main loop, for each whole `lanes` trips
//     the tail loop, for each whole `tail_lanes` of the rest
//   the scalar loop, if any trips are left
//
// With a known number of trips most of that folds away.
#pragma once

#include "analysis/trip_count.h"
#include "transform/vectorize/dependences.h"
#include "transform/vectorize/widths.h"

namespace heddle::transform {

struct VectorPlan {
  /// A power of two, unless one vector takes all trips.
  unsigned lanes = 0;
  /// 0 for no tail; a lower power of two; or the whole of a known rest.
  unsigned tail_lanes = 0;
};

void rewrite_loop(ir::Function& function, const LoopBody& body, const Widths& widths,
                  const Dependences& dependences, const analysis::TripCount& count, VectorPlan plan,
                  ir::Type native);

}  // namespace heddle::transform
