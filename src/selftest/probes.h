// Short programs that each test one fact about the core. Most sit on the very edge of a latency, so
// a core that is one cycle slower or faster gives other words.
#pragma once

#include "selftest/rung.h"

namespace heddle::selftest {

struct Probe {
  std::string_view name;
  std::string_view claim;
  /// Starts with r0 to r15 at zero, p0 at the input, p2 at free memory and locks 52 to 63 at zero.
  /// It keeps p1, and leaves its results in r0, r1 and so on. Besides the vendor's syntax it may
  /// use `idle N` for N empty bundles, and `wide N` for N empty bundles of 16 bytes.
  std::string_view code;
  Words input;
  Words expected;
};

/// The first is the simplest.
std::vector<Probe> probes();

}  // namespace heddle::selftest
