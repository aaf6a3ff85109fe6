// Writes the code that counts a loop's trips: the number before the loop, and the countdown in it.
#pragma once

#include "analysis/trip_count.h"
#include "ir/builder.h"

namespace heddle::transform {

/// Whether the number of trips is sure to fit in `type`, with 0 standing for 2^width.
bool trips_fit(const ir::Function& function, const analysis::TripCount& count, ir::Type type);

/// Computes the number of trips, at the end of the preheader.
ir::Value emit_trips(ir::Builder& builder, const analysis::TripCount& count, ir::Type type);

struct CountdownStep {
  ir::Value next;
  ir::Value repeats;
};

/// The decrement and the test that analysis::find_countdown looks for.
CountdownStep emit_countdown(ir::Builder& builder, ir::Value counter);

}  // namespace heddle::transform
