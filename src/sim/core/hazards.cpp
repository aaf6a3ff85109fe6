#include "sim/core/hazards.h"

#include <algorithm>

namespace heddle::sim {
namespace {

using enum machine::Trait;

bool reaches_memory(const TimedInstruction& timed) {
  return timed.form().has(kLoads | kStores) && !timed.form().has(kTileAccess);
}

/// After these, others may use the memory.
bool hands_over(const TimedInstruction& timed) {
  return timed.form().has(kReleases) || timed.instruction.form == machine::Form::kDone;
}

// The vendor also keeps an access away from a later acquire and an earlier release. That order
// protects nothing.
int least_lock_distance(const TimedInstruction& earlier, const TimedInstruction& later) {
  if (reaches_memory(earlier) && hands_over(later)) return lock_after_access(earlier.timing);
  if (earlier.form().has(kAcquires) && reaches_memory(later)) {
    return access_after_lock(later.timing);
  }
  return 0;
}

}  // namespace

unsigned reach_of(const LoweredBundle& bundle) {
  int reach = 0;
  for (const Step& step : bundle.steps) reach = std::max<int>(reach, step.cycle);
  for (const TimedInstruction& timed : bundle.instructions) {
    // An acquire holds the lock request for as long as accesses must wait.
    for (unsigned cycle = 1; cycle <= machine::kReservationCycles; ++cycle) {
      if (timed.timing.reservation.held[cycle - 1] != 0) reach = std::max<int>(reach, cycle);
    }
    if (reaches_memory(timed)) reach = std::max(reach, lock_after_access(timed.timing));
  }
  return reach;
}

std::optional<std::string> find_hazard(const LoweredBundle& earlier, const LoweredBundle& later,
                                       unsigned distance, Sharing sharing) {
  const auto name = [&](const TimedInstruction& timed) {
    return distance == 0
               ? fmt::format("`{}`", to_text(timed.instruction))
               : fmt::format("`{}` at {:#06x}", to_text(timed.instruction), earlier.address);
  };
  for (const TimedInstruction& first : earlier.instructions) {
    for (const TimedInstruction& second : later.instructions) {
      if (distance == 0 && &first == &second) continue;
      const machine::ResourceSet both =
          conflicts(first.timing.reservation, second.timing.reservation, distance);
      if (both != 0) {
        return fmt::format("resource conflict: '{}' and {} both need {}", second.form().mnemonic(),
                           name(first),
                           describe(static_cast<machine::Resource>(std::countr_zero(both))));
      }
      const int least = sharing == Sharing::kShared ? least_lock_distance(first, second) : 0;
      if (std::cmp_less(distance, least)) {
        return fmt::format("'{}' must issue at least {} cycles after {}, not {}",
                           second.form().mnemonic(), least, name(first), distance);
      }
    }
  }
  for (const Step& first : earlier.steps) {
    for (const Step& second : later.steps) {
      if (first.lands() && second.lands() && &first != &second &&
          first.cycle == second.cycle + distance &&
          first.operation.output().overlaps(second.operation.output())) {
        const Cell cell = std::max(first.operation.result, second.operation.result);
        // Both load units may pop at once, and raise the one flag.
        if (cell == cell_of(machine::Register::kSrFifoUnderflow)) continue;
        return fmt::format("write conflict: its result and one from {:#06x} land in {} together",
                           earlier.address, name_of(register_of(cell)));
      }
    }
  }
  return std::nullopt;
}

}  // namespace heddle::sim
