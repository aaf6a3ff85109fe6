// Decides which innermost loops become vector code, and with how many lanes.
//
// The questions come cheapest first, since most loops fail an early one: the loop's shape, how its
// values move, its trips, its dependences, and last what each number of lanes would cost.
#include <algorithm>

#include "transform/control_flow.h"
#include "transform/counted_loops.h"
#include "transform/operations.h"
#include "transform/passes.h"
#include "transform/vectorize/estimates.h"
#include "transform/vectorize/idioms.h"
#include "transform/vectorize/rewriter.h"

namespace heddle::transform {
namespace {

using namespace ir;
using enum Opcode;
using analysis::Loop;

constexpr unsigned kMostLanes = 64;
constexpr unsigned kFewestLanes = 4;
constexpr unsigned kFewestTrips = 8;
/// No vector is longer than so many registers.
constexpr unsigned kMostRegisters = 4;
constexpr unsigned kTailRatio = 4;
constexpr unsigned kMostOperations = 600;
constexpr size_t kMostChecks = 8;
constexpr unsigned kCheckCost = 5;
/// The step and the branch of a trip.
constexpr unsigned kTripOverhead = 1;
/// Getting into a loop and out again.
constexpr unsigned kLoopOverhead = 12;
/// Stands for a number that is not known.
constexpr uint64_t kTypicalTrips = 1000;

std::optional<Refusal> check_shape(const Function& function, const Loop& loop) {
  if (function.attribute(function.terminator(loop.latch), kVectorize) == 1) {
    return Refusal{Obstacle::kForbidden};
  }
  unsigned operations = 0;
  for (const Block block : loop.blocks) {
    for (const Op op : function.ops(block)) {
      const OpData& data = function[op];
      const auto is_vector = [&](Value value) { return function.type(value).is_vector(); };
      if (std::ranges::any_of(data.results, is_vector) ||
          std::ranges::any_of(data.operands, is_vector)) {
        return Refusal{Obstacle::kHasVectors};
      }
      if (data.has_flag(kVolatile)) return Refusal{Obstacle::kVolatile, op};
      if (data.is(kWrites) && data.opcode != kStore) return Refusal{Obstacle::kCall, op};
      ++operations;
    }
  }
  if (loop.exits.size() > 1) {
    return Refusal{Obstacle::kEarlyExit, function.terminator(loop.exits[0].from)};
  }
  if (loop.blocks.size() > 2) return Refusal{Obstacle::kBranch, function.terminator(loop.header)};
  if (!analysis::find_bottom_test(function, loop)) return Refusal{Obstacle::kUncounted};
  if (operations > kMostOperations) return Refusal{Obstacle::kNoRoom};
  return {};
}

/// Weighs the ways to split one loop's trips among vectors.
class Planner {
 public:
  struct Option {
    VectorPlan plan;
    /// For all trips.
    uint64_t cost = 0;
    /// A guess at the instructions that it adds.
    unsigned size = 0;
  };

  Planner(const Estimates& estimates, uint64_t trips, bool are_trips_known)
      : estimates_(estimates),
        trips_(trips),
        are_trips_known_(are_trips_known),
        scalar_(estimates.scalar_trip() + kTripOverhead) {}

  std::variant<Option, Refusal> choose(unsigned most_lanes, unsigned setup_cost) {
    std::optional<Option> best;
    const auto consider = [&](unsigned lanes) {
      const auto option = weigh(lanes);
      // More lanes mean more code, which a slight gain does not repay.
      if (option && (!best || option->cost * 10 < best->cost * 9)) best = option;
    };
    const auto widest = static_cast<unsigned>(std::min<uint64_t>(most_lanes, trips_));
    for (unsigned lanes = std::max(kFewestLanes, std::bit_floor(widest) / 4); lanes <= widest;
         lanes *= 2) {
      consider(lanes);
    }
    if (are_trips_known_ && widest == trips_ && !std::has_single_bit(widest)) consider(widest);
    if (!best) return refusal_;
    // The estimates are rough, so the gain must be clear.
    if ((best->cost + setup_cost) * 3 > trips_ * scalar_ * 2) return Refusal{Obstacle::kNoGain};
    return *best;
  }

 private:
  struct Price {
    bool is_asked = false;
    std::optional<unsigned> trip;
    unsigned totals = 0;
  };

  /// For as many of `trips` as fill whole vectors, and the rest as scalars.
  std::optional<Option> weigh_part(uint64_t trips, unsigned lanes) {
    Price& price = prices_[lanes];
    if (!std::exchange(price.is_asked, true)) {
      const auto trip = estimates_.vector_trip(lanes);
      const auto totals = estimates_.totals(lanes);
      if (const Refusal* refusal = std::get_if<Refusal>(&trip)) {
        refusal_ = *refusal;
      } else if (totals) {
        price = {true, std::get<unsigned>(trip), *totals};
      }
    }
    if (!price.trip) return {};
    const uint64_t cost = trips / lanes * (*price.trip + kTripOverhead) + price.totals +
                          kLoopOverhead + trips % lanes * scalar_;
    return Option{{lanes}, cost, *price.trip + price.totals + kLoopOverhead};
  }

  std::optional<Option> weigh(unsigned lanes) {
    const auto rest = static_cast<unsigned>(are_trips_known_ ? trips_ % lanes : lanes * 5 / 8);
    const auto main = weigh_part(trips_ - trips_ % lanes + rest, lanes);
    if (!main) return {};
    Option best = *main;
    for (const unsigned tail_lanes : {are_trips_known_ ? rest : 0, lanes / kTailRatio}) {
      if (tail_lanes < kFewestLanes || tail_lanes > rest) continue;
      if (tail_lanes != rest && !std::has_single_bit(tail_lanes)) continue;
      const auto tail = weigh_part(rest, tail_lanes);
      if (!tail) continue;
      const uint64_t cost = main->cost - uint64_t{rest} * scalar_ + tail->cost;
      if (cost < best.cost) best = {{lanes, tail_lanes}, cost, main->size + tail->size};
    }
    return best;
  }

  const Estimates& estimates_;
  uint64_t trips_;
  bool are_trips_known_;
  unsigned scalar_;
  std::array<Price, kMostLanes + 1> prices_;
  Refusal refusal_{Obstacle::kOperation};
};

class Vectorizer {
 public:
  Vectorizer(Function& function, const LoopNest& nest, const Preferences& preferences)
      : function_(function), nest_(nest), preferences_(preferences) {}

  /// Returns whether the code changed.
  bool run() {
    bool changed = false;
    std::vector<LoopBody> bodies;
    for (const Loop& loop : nest_.loops.all()) {
      if (!loop.is_innermost || !loop.latch) continue;
      if (read_remark(function_, function_.terminator(loop.latch))) continue;
      std::optional<Refusal> refusal = check_shape(function_, loop);
      if (!refusal && preferences_.program_budget == 0) refusal = Refusal{Obstacle::kNoRoom};
      if (!refusal) {
        changed |= recognize_idioms(function_, loop);
        LoopBody body(function_, nest_.loops, loop, numbers_);
        refusal = body.study(preferences_.native_bits);
        if (!refusal) bodies.push_back(std::move(body));
      }
      if (refusal) note_refusal(function_, function_.terminator(loop.latch), *refusal);
    }
    if (bodies.empty()) return changed;

    const analysis::Ranges ranges(function_, nest_.dominance, values_in(bodies));
    const analysis::Aliasing aliasing(function_);
    size_ = size_of(function_, function_.blocks);
    // Later loops come first, so a loop's operands are still in place when its turn comes.
    for (const LoopBody& body : bodies) {
      const auto refusal = vectorize(body, ranges, aliasing);
      if (refusal) note_refusal(function_, function_.terminator(body.loop.latch), *refusal);
      changed |= !refusal;
    }
    return changed;
  }

 private:
  Values values_in(std::span<const LoopBody> bodies) const {
    Values values;
    for (const LoopBody& body : bodies) {
      values.append(function_[function_.terminator(body.loop.preheader)].operands);
      for (const Op op : function_.ops(body.loop.header)) values.append(function_[op].operands);
      for (const Reduction& reduction : body.reductions) values.push_back(reduction.next);
    }
    return values;
  }

  unsigned most_lanes(const LoopBody& body, const Widths& widths) const {
    unsigned bits = kI8.bits();
    for (const BodyValue& each : body.values) {
      if (each.motion == Motion::kUniform || widths[each.value].demanded == 0) continue;
      bits = std::max(bits, widths[each.value].bits);
    }
    for (const Stream& stream : body.streams) {
      if (stream.stride != 0) bits = std::max<unsigned>(bits, 8 * stream.bytes());
    }
    const unsigned lanes = kMostRegisters * preferences_.vector_unit->register_bytes * 8 / bits;
    const int64_t asked =
        function_.attribute(function_.terminator(body.loop.latch), kVectorize).value_or(0);
    return std::min<int64_t>({lanes, kMostLanes, asked > 0 ? asked : kMostLanes});
  }

  static uint64_t most_trips(const analysis::TripCount& count, const analysis::Ranges& ranges) {
    const analysis::Facts counter = ranges.of(count.induction.current);
    const uint64_t span = std::min(counter.unsigned_max - counter.unsigned_min,
                                   static_cast<uint64_t>(counter.signed_max) - counter.signed_min);
    return count.constant.value_or(std::min(span / count.distance_per_trip(), kTypicalTrips) + 1);
  }

  std::optional<Refusal> vectorize(const LoopBody& body, const analysis::Ranges& ranges,
                                   const analysis::Aliasing& aliasing) {
    const Type native = native_type(preferences_);
    auto count = analysis::find_trip_count(function_, nest_.loops, body.loop, ranges);
    if (!count) return Refusal{Obstacle::kUncounted};
    count->walks_memory |=
        body.extensions.empty() && std::ranges::any_of(body.streams, &Stream::stride);
    if (!trips_fit(function_, *count, native)) return Refusal{Obstacle::kUncounted};
    const uint64_t trips = most_trips(*count, ranges) - (body.needs_last_trip ? 1 : 0);
    if (trips < kFewestTrips) return Refusal{Obstacle::kFewTrips};

    const Widths widths(body, ranges, *preferences_.vector_unit);
    if (const Op op = find_moving_pointer(body, widths)) return Refusal{Obstacle::kOperation, op};
    const Dependences dependences(body, nest_.loops, aliasing, most_lanes(body, widths));
    if (dependences.most_lanes() < kFewestLanes) {
      return Refusal{dependences.culprit() ? Obstacle::kDependence : Obstacle::kNoGain,
                     dependences.culprit()};
    }
    if (dependences.checks() > kMostChecks) return Refusal{Obstacle::kManyPointers};

    const Estimates estimates(function_, body, widths, ranges, preferences_);
    const auto setup = static_cast<unsigned>(kCheckCost * dependences.checks());
    // The cost of more trips than these is in proportion.
    const uint64_t weighed = trips > UINT32_MAX ? (uint64_t{1} << 31) + trips % kMostLanes : trips;
    const auto choice = Planner(estimates, weighed, count->constant.has_value())
                            .choose(dependences.most_lanes(), setup);
    if (const Refusal* refusal = std::get_if<Refusal>(&choice)) return *refusal;
    const auto& option = std::get<Planner::Option>(choice);
    // Vectors repay their room better than unrolling does, so they may go beyond its budget.
    if (size_ + option.size + setup > preferences_.program_budget * 3 / 2) {
      return Refusal{Obstacle::kNoRoom};
    }
    size_ += option.size + setup;
    rewrite_loop(function_, body, widths, dependences, *count, option.plan, native);
    return {};
  }

  /// An operation that would need a vector of pointers.
  Op find_moving_pointer(const LoopBody& body, const Widths& widths) const {
    for (const BodyValue& each : body.values) {
      if (each.motion != Motion::kUniform && widths[each.value].demanded != 0 &&
          !function_.type(each.value).is_number()) {
        return function_[each.value].uses[0].user;
      }
    }
    return {};
  }

  Function& function_;
  const LoopNest& nest_;
  const Preferences& preferences_;
  SideTable<Value, uint32_t> numbers_;
  unsigned size_ = 0;
};

}  // namespace

bool vectorize_loops(Function& function, const Preferences& preferences) {
  if (!preferences.vector_unit) return false;
  const auto nest = prepare_loops(function);
  if (!nest || !Vectorizer(function, *nest, preferences).run()) return false;
  for (FunctionPass* pass :
       {canonicalize, simplify_control_flow, canonicalize, simplify_control_flow,
        eliminate_common_subexpressions, eliminate_dead_code, hoist_invariants, promote_memory}) {
    pass(function, preferences);
  }
  return true;
}

}  // namespace heddle::transform
