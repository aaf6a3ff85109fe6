// What `vectorize` made of a loop, and why. The verdict stays on the loop's back edge, as
// attributes, so that it follows the loop through later passes and into a target's report.
#pragma once

#include <optional>
#include <string>

#include "ir/function.h"

namespace heddle::transform {

/// The attribute on a loop, or on its back edge: the most lanes to use. 1 forbids vectors.
constexpr std::string_view kVectorize = "vectorize";

/// Why a loop is left as it is. The numbers appear in IR text, so new ones go at the end.
enum class Obstacle : uint8_t {
  kRemainder,
  kForbidden,
  kHasVectors,
  kEarlyExit,
  kBranch,
  kCall,
  kVolatile,
  kUncounted,
  kCarriedValue,
  kFloatReduction,
  kStride,
  kIndirect,
  kDependence,
  kManyPointers,
  kOperation,
  kWideNumbers,
  kFewTrips,
  kNoGain,
  kNoRoom,
};

struct Refusal {
  Obstacle obstacle;
  /// The operation at fault, if there is one.
  ir::Op culprit = {};
};

struct Remark {
  /// How many trips of the source loop one trip does.
  unsigned lanes = 1;
  /// Whether a test at run time picks between this loop and a scalar one.
  bool is_checked = false;
  std::optional<Obstacle> obstacle;
  /// The line at fault, or 0.
  uint32_t line = 0;

  /// A sentence without its capital and its full stop.
  std::string text() const;
};

void note_refusal(ir::Function& function, ir::Op back_edge, Refusal refusal);
void note_remark(ir::Function& function, ir::Op op, const Remark& remark);
std::optional<Remark> read_remark(const ir::Function& function, ir::Op back_edge);

}  // namespace heddle::transform
