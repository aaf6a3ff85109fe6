#include "target/xdna/core/vector/shuffle_network.h"

#include <algorithm>
#include <bit>

namespace heddle::xdna {
namespace {

using Kind = ShuffleStep::Kind;

constexpr int kBytes = machine::kVectorBytes;
constexpr int kStages = std::countr_zero(unsigned{kBytes});

/// Bytes that can all go through the network at once.
class Pass {
 public:
  explicit Pass(bool longest_first) : longest_first_(longest_first) {
    for (BytePicks& stage : holders_) stage.fill(kAnyByte);
  }

  /// Brings `pick` to `byte`, unless another is in its way.
  bool add(int byte, int pick) {
    std::array<int, kStages + 1> places{pick % kBytes};
    const int distance = (pick - byte + kBytes) % kBytes;
    for (int stage = 0; stage < kStages; ++stage) {
      places[stage + 1] = (places[stage] - (distance & rotation(stage)) + kBytes) % kBytes;
    }
    for (int stage = 0; stage <= kStages; ++stage) {
      const int holder = holders_[stage][places[stage]];
      if (holder != kAnyByte && holder != pick) return false;
    }
    for (int stage = 0; stage <= kStages; ++stage) holders_[stage][places[stage]] = pick;
    return true;
  }

  /// Appends its steps, and returns the result.
  int write(ShufflePlan& plan) const {
    int value = blend_sources(plan);
    for (int stage = 0; stage < kStages; ++stage) {
      uint64_t moved = 0;
      uint64_t stayed = 0;
      for (int byte = 0; byte < kBytes; ++byte) {
        const int holder = holders_[stage + 1][byte];
        if (holder != kAnyByte) (holder == holders_[stage][byte] ? stayed : moved) |= bit(byte);
      }
      if (moved == 0) continue;
      const int rotated = plan.add({Kind::kShift, value, value, {}, unsigned(rotation(stage))});
      value = stayed == 0 ? rotated : plan.add_selection(value, rotated, moved);
    }
    return value;
  }

 private:
  static uint64_t bit(int byte) { return uint64_t{1} << byte; }
  int rotation(int stage) const { return 1 << (longest_first_ ? kStages - 1 - stage : stage); }

  int blend_sources(ShufflePlan& plan) const {
    std::optional<int> blend;
    BytePicks left = holders_[0];
    for (const int pick : left) {
      if (pick == kAnyByte) continue;
      const int source = pick / kBytes;
      uint64_t mask = 0;
      for (int byte = 0; byte < kBytes; ++byte) {
        if (left[byte] != source * kBytes + byte) continue;
        mask |= bit(byte);
        left[byte] = kAnyByte;
      }
      blend = blend ? plan.add_selection(*blend, source, mask) : source;
    }
    return *blend;
  }

  bool longest_first_;
  /// Before each stage and after the last: the pick that each byte holds.
  std::array<BytePicks, kStages + 1> holders_;
};

ShufflePlan route(const BytePicks& picks, std::vector<int> bytes, bool longest_first) {
  ShufflePlan plan;
  for (bool is_first = true; !bytes.empty(); is_first = false) {
    Pass pass(longest_first);
    std::vector<int> blocked;
    uint64_t routed = 0;
    for (const int byte : bytes) {
      if (pass.add(byte, picks[byte])) {
        routed |= uint64_t{1} << byte;
      } else {
        blocked.push_back(byte);
      }
    }
    const int piece = pass.write(plan);
    plan.result = is_first ? piece : plan.add_selection(plan.result, piece, routed);
    bytes = std::move(blocked);
  }
  return plan;
}

}  // namespace

ShufflePlan route_through_network(const BytePicks& picks) {
  std::vector<int> bytes;
  for (int byte = 0; byte < kBytes; ++byte) {
    if (picks[byte] != kAnyByte) bytes.push_back(byte);
  }
  // The bytes of one source are the likeliest to suit each other.
  std::ranges::sort(bytes, {}, [&](int byte) { return picks[byte] * kBytes + byte; });
  ShufflePlan closing = route(picks, bytes, /*longest_first=*/false);
  ShufflePlan spreading = route(picks, bytes, /*longest_first=*/true);
  return closing.steps.size() <= spreading.steps.size() ? closing : spreading;
}

}  // namespace heddle::xdna
