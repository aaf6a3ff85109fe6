// How often a loop repeats, when its only exit compares an induction variable with a fixed limit.
#pragma once

#include "analysis/induction.h"
#include "analysis/ranges.h"

namespace heddle::analysis {

/// The loop repeats while `conversion(induction.current + offset) predicate limit`, and the left
/// side does not wrap around before that fails.
struct TripCount {
  BottomTest test;
  /// Its step is a constant other than 0.
  Induction induction;
  int64_t offset = 0;
  /// An extension, or `buffer.address`.
  std::optional<ir::Opcode> conversion;
  /// `ne`, or an order that the step moves against.
  ir::Predicate predicate = ir::Predicate::kNe;
  ir::Value limit;
  /// Whether the comparison would have held one step before the first trip.
  bool is_guarded = false;
  /// Whether each trip touches new memory, so that there are fewer trips than addresses.
  bool walks_memory = false;
  /// The number of trips, where that is known.
  std::optional<uint64_t> constant;

  uint64_t distance_per_trip() const;
  /// Whether the loop still repeats on reaching the limit.
  bool includes_limit() const;
};

/// The ranges that counting trips needs: those of the values with which loops start and stop.
Ranges ranges_of_bounds(const ir::Function& function, const ir::Dominance& dominance,
                        const Loops& loops);

std::optional<TripCount> find_trip_count(const ir::Function& function, const Loops& loops,
                                         const Loop& loop, const Ranges& ranges);

}  // namespace heddle::analysis
