// Finds a short run of instructions that fills one vector register with chosen bytes of others.
//
// The unit has no general permutation. It has 56 fixed transposes, a shift across two registers, a
// broadcast of any element and a selection. Most shuffles that people write take one to three of
// those. The rest are covered greedily, or go through shuffle_network.h, whichever is shorter.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "machine/core/vector_modes.h"

namespace heddle::xdna {

/// For each byte of a result: 64 times its source register plus its place there, or kAnyByte.
using BytePicks = std::array<int, machine::kVectorBytes>;
constexpr int kAnyByte = -1;

struct ShuffleStep {
  enum class Kind : uint8_t {
    kTranspose,  ///< `mode` of a and b.
    kShift,      ///< The bytes of a and then b, from `place` on.
    kSpread,     ///< Everywhere, the `bytes` of a at `place`.
    kSelect,     ///< b where `mask` has the byte's bit, else a.
  };

  Kind kind;
  /// A source, or `~n` for the result of step n.
  int a = 0;
  int b = 0;
  machine::Shuffle mode = {};
  unsigned place = 0;
  unsigned bytes = 0;
  uint64_t mask = 0;
};

struct ShufflePlan {
  std::vector<ShuffleStep> steps;
  /// Numbered as a step's operands are.
  int result = 0;

  /// Both return the step's number as an operand.
  int add(const ShuffleStep& step);
  int add_selection(int a, int b, uint64_t mask) {
    return add({.kind = ShuffleStep::Kind::kSelect, .a = a, .b = b, .mask = mask});
  }
};

/// The search for a plan's last step starts at `likely`: neighbouring shuffles are often alike.
ShufflePlan plan_shuffle(const BytePicks& picks, machine::Shuffle likely = {});

/// Cuts a shuffle of lanes into one of bytes for each register of its result. The lanes count
/// through vectors of `source_lanes`, each of which starts in a register of its own.
std::vector<BytePicks> byte_picks(std::span<const int64_t> lanes, unsigned source_lanes,
                                  unsigned lane_bytes);

/// How many instructions such a shuffle takes.
size_t count_shuffle_steps(std::span<const int64_t> lanes, unsigned source_lanes,
                           unsigned lane_bytes);

}  // namespace heddle::xdna
