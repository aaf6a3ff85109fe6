#include "target/xdna/core/vector/shuffle_plan.h"

#include <algorithm>
#include <bit>
#include <optional>

#include "support/bits.h"
#include "support/small_vector.h"
#include "target/xdna/core/vector/shuffle_network.h"

namespace heddle::xdna {
namespace {

using machine::Shuffle;
using Kind = ShuffleStep::Kind;

constexpr int kBytes = machine::kVectorBytes;
constexpr unsigned kModes = static_cast<unsigned>(Shuffle::kEnd);
/// A plan of so few is not worth trying to better.
constexpr size_t kFewSteps = 4;
constexpr unsigned kSpreadSizes[] = {4, 8, 2, 1, 16};

BytePicks no_picks() {
  BytePicks picks;
  picks.fill(kAnyByte);
  return picks;
}

uint64_t wanted_bytes(const BytePicks& picks) {
  uint64_t wanted = 0;
  for (int byte = 0; byte < kBytes; ++byte) wanted |= uint64_t{picks[byte] != kAnyByte} << byte;
  return wanted;
}

/// What a step on sources leaves at `byte`.
int pick_of(const ShuffleStep& step, int byte) {
  const int from = step.kind == Kind::kTranspose ? pattern_of(step.mode)[byte]
                   : step.kind == Kind::kShift   ? byte + int(step.place)
                   : step.kind == Kind::kSpread  ? int(step.place + byte % step.bytes)
                                                 : byte + int(step.mask >> byte & 1) * kBytes;
  return (from < kBytes ? step.a : step.b) * kBytes + from % kBytes;
}

/// A shift by nothing stands for the source as it is.
bool is_idle(const ShuffleStep& step) { return step.kind == Kind::kShift && step.place == 0; }

/// Calls `visit` with each step but a selection that brings `picks[byte]` to `byte`, and reads
/// `other` if it has a second source. Stops when `visit` returns true.
void for_each_step(const BytePicks& picks, int byte, int other, auto visit) {
  const int source = picks[byte] / kBytes;
  const int place = picks[byte] % kBytes;
  const auto distance = static_cast<unsigned>(place - byte + kBytes) % kBytes;
  if (visit(place >= byte ? ShuffleStep{Kind::kShift, source, other, {}, distance}
                          : ShuffleStep{Kind::kShift, other, source, {}, distance})) {
    return;
  }
  for (const unsigned size : kSpreadSizes) {
    if (distance % size != 0) continue;
    if (visit({Kind::kSpread, source, source, {}, place / size * size, size})) return;
  }
  for (unsigned mode = 0; mode < kModes; ++mode) {
    const int from = pattern_of(static_cast<Shuffle>(mode))[byte];
    if (from % kBytes != place) continue;
    const auto [a, b] = from < kBytes ? std::pair(source, other) : std::pair(other, source);
    if (visit({Kind::kTranspose, a, b, static_cast<Shuffle>(mode)})) return;
  }
}

/// The first source, after that of `byte`, among the `wanted` bytes; or that same one.
int other_source(const BytePicks& picks, uint64_t wanted, int byte) {
  for (; wanted != 0; wanted &= wanted - 1) {
    const int source = picks[std::countr_zero(wanted)] / kBytes;
    if (source != picks[byte] / kBytes) return source;
  }
  return picks[byte] / kBytes;
}

/// At least one byte must be wanted.
std::optional<ShuffleStep> find_one_step(const BytePicks& picks) {
  const uint64_t wanted = wanted_bytes(picks);
  const int first = std::countr_zero(wanted);
  const int other = other_source(picks, wanted, first);
  std::optional<ShuffleStep> found;
  const auto does_all = [&](const ShuffleStep& step) {
    for (uint64_t left = wanted; left != 0; left &= left - 1) {
      const int byte = std::countr_zero(left);
      if (pick_of(step, byte) != picks[byte]) return false;
    }
    found = step;
    return true;
  };
  for_each_step(picks, first, other, does_all);
  if (found) return found;
  ShuffleStep selection{Kind::kSelect, picks[first] / kBytes, other};
  for (int byte = 0; byte < kBytes; ++byte) {
    selection.mask |= uint64_t{picks[byte] == other * kBytes + byte} << byte;
  }
  does_all(selection);
  return found;
}

/// A transpose of what one step each can make.
std::optional<ShufflePlan> find_two_levels(const BytePicks& picks, Shuffle likely) {
  std::optional<ShufflePlan> best;
  for (unsigned tried = 0; tried < kModes; ++tried) {
    const unsigned mode = (static_cast<unsigned>(likely) + tried) % kModes;
    const machine::ShufflePattern& pattern = pattern_of(static_cast<Shuffle>(mode));
    std::array<BytePicks, 2> before = {no_picks(), no_picks()};
    std::array<bool, 2> is_read{};
    for (int byte = 0; byte < kBytes; ++byte) {
      if (picks[byte] == kAnyByte) continue;
      before[pattern[byte] / kBytes][pattern[byte] % kBytes] = picks[byte];
      is_read[pattern[byte] / kBytes] = true;
    }
    ShufflePlan plan;
    SmallVector<int, 2> operands;
    for (const size_t side : {0, 1}) {
      const auto step = is_read[side] ? find_one_step(before[side]) : std::nullopt;
      if (step) operands.push_back(plan.add(*step));
      if (is_read[side] && !step) break;
    }
    if (std::ssize(operands) != std::ranges::count(is_read, true)) continue;
    plan.result =
        plan.add({Kind::kTranspose, operands.front(), operands.back(), static_cast<Shuffle>(mode)});
    if (plan.steps.size() == 2) return plan;
    if (!best) best = std::move(plan);
  }
  return best;
}

ShufflePlan cover_greedily(const BytePicks& picks) {
  ShufflePlan plan;
  bool is_first = true;
  for (uint64_t left = wanted_bytes(picks); left != 0; is_first = false) {
    const int first = std::countr_zero(left);
    ShuffleStep best{};
    uint64_t most = 0;
    for_each_step(picks, first, other_source(picks, left, first), [&](const ShuffleStep& step) {
      uint64_t covered = 0;
      for (int byte = first; byte < kBytes; ++byte) {
        covered |= uint64_t{pick_of(step, byte) == picks[byte]} << byte;
      }
      if (std::popcount(covered & left) > std::popcount(most)) {
        best = step;
        most = covered & left;
      }
      return false;
    });
    const int piece = plan.add(best);
    plan.result = is_first ? piece : plan.add_selection(plan.result, piece, most);
    left &= ~most;
  }
  return plan;
}

}  // namespace

int ShufflePlan::add(const ShuffleStep& step) {
  if (is_idle(step)) return step.a;
  steps.push_back(step);
  return ~static_cast<int>(steps.size() - 1);
}

ShufflePlan plan_shuffle(const BytePicks& picks, Shuffle likely) {
  ShufflePlan plan;
  if (wanted_bytes(picks) == 0) return plan;
  if (const auto step = find_one_step(picks)) {
    plan.result = plan.add(*step);
    return plan;
  }
  if (auto found = find_two_levels(picks, likely)) return std::move(*found);
  plan = cover_greedily(picks);
  if (plan.steps.size() <= kFewSteps) return plan;
  ShufflePlan routed = route_through_network(picks);
  return routed.steps.size() < plan.steps.size() ? routed : plan;
}

std::vector<BytePicks> byte_picks(std::span<const int64_t> lanes, unsigned source_lanes,
                                  unsigned lane_bytes) {
  std::vector<BytePicks> picks(divide_up(lanes.size() * lane_bytes, kBytes), no_picks());
  const uint64_t source_bytes = align_up(uint64_t{source_lanes} * lane_bytes, kBytes);
  size_t byte = 0;
  for (const int64_t pick : lanes) {
    const auto lane = static_cast<unsigned>(pick);
    auto from =
        static_cast<int>(lane / source_lanes * source_bytes + lane % source_lanes * lane_bytes);
    for (const size_t end = byte + lane_bytes; byte < end; ++byte)
      picks[byte / kBytes][byte % kBytes] = from++;
  }
  return picks;
}

size_t count_shuffle_steps(std::span<const int64_t> lanes, unsigned source_lanes,
                           unsigned lane_bytes) {
  size_t steps = 0;
  for (const BytePicks& chunk : byte_picks(lanes, source_lanes, lane_bytes)) {
    steps += plan_shuffle(chunk).steps.size();
  }
  return steps;
}

}  // namespace heddle::xdna
