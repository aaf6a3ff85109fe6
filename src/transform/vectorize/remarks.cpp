#include "transform/vectorize/remarks.h"

namespace heddle::transform {
namespace {

constexpr std::string_view kLanesAttribute = "lanes";
constexpr std::string_view kCheckedAttribute = "checked";
constexpr std::string_view kObstacleAttribute = "obstacle";
constexpr std::string_view kLineAttribute = "obstacle_line";

struct Explanation {
  std::string_view cause;
  std::string_view remedy = {};
};

Explanation explain(Obstacle obstacle) {
  using enum Obstacle;
  switch (obstacle) {
    case kRemainder: return {"it does the trips that the vector loop leaves"};
    case kForbidden: return {"a pragma or an attribute forbids it"};
    case kHasVectors: return {"it is written with vectors already"};
    case kEarlyExit: return {"it can end early", "count or flag the matches, and test afterwards"};
    case kBranch:
      return {"only some trips run a part of it",
              "load and store in every trip, and choose between the values"};
    case kCall: return {"it calls a function or moves a block", "let the function be inlined"};
    case kVolatile: return {"it has a volatile access"};
    case kUncounted:
      return {"its trips cannot be counted beforehand",
              "step a counter by a constant, up to a bound that is kept in a local"};
    case kCarriedValue:
      return {"each trip needs a value from the one before",
              "only integer sums, products, minima, maxima and bitwise folds can be split"};
    case kFloatReduction:
      return {"taking floats in another order could change the result",
              "keep the partial results in a vector"};
    case kStride:
      return {"an access does not move to the next element in each trip",
              "make the innermost loop run along rows, and store every field of a record"};
    case kIndirect:
      return {"an address depends on data", "only small constant tables can be looked up"};
    case kDependence:
      return {"a trip uses memory that a trip just before it writes or reads",
              "write to another buffer"};
    case kManyPointers: return {"too many of its pointers may overlap", "mark them __restrict"};
    case kOperation: return {"the vector unit lacks one of its operations"};
    case kWideNumbers: return {"it computes in 64 bits", "use int or float where they are enough"};
    case kFewTrips: return {"it has too few trips", "make the longest loop the innermost"};
    case kNoGain: return {"vectors would be no faster"};
    case kNoRoom: return {"the code would grow too large", "split the work into stages"};
  }
  return {};
}

}  // namespace

std::string Remark::text() const {
  if (!obstacle) {
    return fmt::format("vectorized with {} lanes{}", lanes,
                       is_checked ? ", if a check of its addresses passes" : "");
  }
  const auto [cause, remedy] = explain(*obstacle);
  std::string text = fmt::format("not vectorized: {}", cause);
  if (line != 0) text += fmt::format(" (line {})", line);
  if (!remedy.empty()) text += fmt::format("; {}", remedy);
  return text;
}

void note_remark(ir::Function& function, ir::Op op, const Remark& remark) {
  if (remark.obstacle) {
    function.set_attribute(op, kObstacleAttribute, static_cast<int64_t>(*remark.obstacle));
  } else {
    function.set_attribute(op, kLanesAttribute, remark.lanes);
  }
  if (remark.is_checked) function.set_attribute(op, kCheckedAttribute, 1);
  if (remark.line != 0) function.set_attribute(op, kLineAttribute, remark.line);
}

void note_refusal(ir::Function& function, ir::Op back_edge, Refusal refusal) {
  const ir::Place place = refusal.culprit ? function[refusal.culprit].place : ir::Place{};
  // A line of another file, such as a header, would mislead.
  const bool is_near = place.file == function[back_edge].place.file;
  note_remark(function, back_edge,
              {.obstacle = refusal.obstacle, .line = is_near ? place.line : 0});
}

std::optional<Remark> read_remark(const ir::Function& function, ir::Op back_edge) {
  if (function[back_edge].attributes.empty()) return {};
  const auto number = [&](std::string_view name, int64_t most) -> std::optional<uint32_t> {
    const auto value = function.attribute(back_edge, name);
    if (!value || *value < 0 || *value > most) return {};
    return static_cast<uint32_t>(*value);
  };
  if (const auto lanes = number(kLanesAttribute, ir::kMaxLanes)) {
    return Remark{.lanes = *lanes, .is_checked = number(kCheckedAttribute, 1) == 1U};
  }
  const auto obstacle = number(kObstacleAttribute, static_cast<int64_t>(Obstacle::kNoRoom));
  if (!obstacle) return {};
  return Remark{.obstacle = static_cast<Obstacle>(*obstacle),
                .line = number(kLineAttribute, UINT32_MAX).value_or(0)};
}

}  // namespace heddle::transform
