// Short programs that each test one fact about the core. Most sit on the very edge of a latency, so
// a core that is one cycle slower or faster gives other words.
#pragma once

#include "selftest/rung.h"

namespace heddle::selftest {

struct Probe {
  std::string_view name;
  std::string_view claim;
  /// Starts with r0 to r15 at zero, r29 at 1, p0 at the input, p2 at free memory and locks 52 to 63
  /// at zero. It keeps p1 and r29, and leaves its results in r0, r1 and so on. Besides the vendor's
  /// syntax it may use `idle N` for N empty bundles, and `wide N` for N empty bundles of 16 bytes.
  std::string_view code;
  Words input;
  Words expected;
  /// The code follows the input's acquire, and the results' release follows their stores, as
  /// closely as the vendor's compiler would allow. Other probes leave a wide margin.
  bool is_close_to_locks = false;
};

/// What compiled code relies on. The first is the simplest.
std::vector<Probe> essential_probes();
/// Guesses of the simulator's that compiled code does not rely on.
std::vector<Probe> simulator_probes();

}  // namespace heddle::selftest
