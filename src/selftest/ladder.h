// The self-test: a ladder of small designs, each of which adds one fact about the hardware to those
// below it. The lowest rung that fails on an NPU therefore names the fact that we have wrong.
//
// A rung passes if the device, the simulator and the rung's own expectation all agree.
#pragma once

#include <string>

#include "selftest/rung.h"

namespace heddle::selftest {

enum class Verdict : uint8_t { kPassed, kFailed, kSkipped };

struct RungResult {
  std::string_view name;
  std::string_view claim;
  Verdict verdict = Verdict::kSkipped;
  /// What went wrong, in whole lines.
  std::string details;

  /// A line with the verdict, then the details.
  std::string text() const;
};

/// Lowest first.
std::vector<Rung> all_rungs();

/// Calls `on_result` after each rung, so that a hang on an NPU still leaves a trail.
Status climb(heddle_device* device, const std::vector<Rung>& rungs,
             const std::function<Status(const RungResult&)>& on_result);

}  // namespace heddle::selftest
