// How many trips of a loop may run side by side, each access for all of them before the next.
//
// That goes wrong only if an access meets one that stands before it in the body but belongs to a
// later trip. Where the compiler cannot tell, the program measures the distance before the loop.
#pragma once

#include "transform/vectorize/loop_body.h"

namespace heddle::transform {

class Dependences {
 public:
  Dependences(const LoopBody& body, const analysis::Loops& loops,
              const analysis::Aliasing& aliasing, unsigned most_lanes);

  unsigned most_lanes() const { return most_lanes_; }
  /// The access that lowered that, if any.
  ir::Op culprit() const { return culprit_; }
  size_t checks() const { return hazards_.size() + body_.extensions.size(); }

  /// Whether `trips`, which is not 0, may run `lanes` at a time.
  ir::Value emit_checks(ir::Builder& builder, ir::Value trips, unsigned lanes) const;

 private:
  /// Two pointers, and the distances from the first to the second at which their accesses meet
  /// within a trip. The ends are excluded.
  struct Hazard {
    ir::Value from;
    ir::Value to;
    /// Whether all accesses through `from` come first in a trip.
    bool is_ordered;
    int64_t least;
    int64_t most;
  };

  void add(const Hazard& hazard, ir::Op access);
  ir::Value emit_check(ir::Builder& builder, TripValues& first, const Hazard& hazard,
                       ir::Value repeats, unsigned lanes) const;

  const LoopBody& body_;
  unsigned most_lanes_;
  ir::Op culprit_;
  std::vector<Hazard> hazards_;
};

}  // namespace heddle::transform
