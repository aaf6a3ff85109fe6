// Programs whose lanes part ways. Each is a pipeline `@main(%in, %out)` of one stage, in which
// every lane has a record of its own from each buffer.
#pragma once

#include <string>

#include "support/bits.h"

namespace heddle::testing {

struct LaneProgram {
  /// IR text.
  std::string text;
  Bytes in;
  size_t out_bytes = 0;
};

/// The pipeline, around the text of a worker `@work(%in, %out)`. `in` is the records of all lanes.
LaneProgram on_lanes(std::string worker, uint32_t lanes, Bytes in, size_t out_record_bytes);

/// Runs the text of one of random_program.h's programs, on other input in each lane.
LaneProgram random_on_lanes(std::string program, uint32_t lanes, uint64_t seed);

/// Blocks that branch anywhere, into loops too. Some of its values and branches depend on the lane,
/// and some do not.
LaneProgram random_branches(uint64_t seed, uint32_t lanes);

/// Keeps `scalars` uniform values and `vectors` divergent ones alive, in a loop that lanes leave at
/// different times, and runs `rounds` of arithmetic on them in each trip.
LaneProgram under_pressure(int scalars, int vectors, int rounds);

}  // namespace heddle::testing
