// One step of the self-test: a small design, what it is meant to show, and the words it must give.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "heddle/device.h"
#include "support/error.h"

namespace heddle::selftest {

using Words = std::vector<uint32_t>;

/// Far longer than any rung takes, even on the simulator of a busy machine.
constexpr uint64_t kRungTimeoutMilliseconds = 20'000;

struct Rung {
  std::string_view name;
  /// What holds if it passes.
  std::string_view claim;
  std::function<Result<Words>(heddle_device*)> run;
  /// Worked out from the claim, without the simulator.
  Words expected;
  /// All later rungs rest on it, so they are not tried if it fails.
  bool is_foundation = false;
};

/// Data through the shims, memory tiles and switches, with no core. The first is the simplest.
std::vector<Rung> array_rungs();
/// Assembly on one core. The first is the simplest.
std::vector<Rung> core_rungs();
/// Programs that the compiler makes and the loader runs.
std::vector<Rung> compiled_rungs();
/// Assembly that only tests the simulator: compiled programs are right even if these fail.
std::vector<Rung> simulator_rungs();

/// `count` distinct words for the rung `name` alone: on silicon, what an earlier rung left in a
/// tile must not pass for a result.
inline Words test_pattern(size_t count, std::string_view name) {
  constexpr uint32_t kOddMultiplier = 0x9E3779B1;
  uint32_t first = 0;
  for (const char letter : name) first = first * kOddMultiplier + letter;
  Words words;
  for (uint32_t i = 0; i < count; ++i) words.push_back((first + i) * kOddMultiplier);
  return words;
}

}  // namespace heddle::selftest
