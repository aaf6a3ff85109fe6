// Runs subjects on devices through the C APIs, as a user's program would, and counts the outcomes.
#pragma once

#include <map>

#include "device/handles.h"
#include "subjects.h"

namespace heddle::testing {

class Comparison {
 public:
  struct Tally {
    unsigned agreed = 0;
    unsigned too_large = 0;
    /// Any other error, from the compiler or from the device.
    unsigned failed = 0;
    unsigned wrong = 0;
  };

  /// `devices` are `interp`, `amdgpu` for the wave emulator, and the names that `heddle devices`
  /// lists. All but the first run every subject at -O0 and at -O2.
  static Result<Comparison> open(const std::vector<std::string>& devices);

  /// Returns a line for each run that failed or gave a wrong result.
  std::string run(const Subject& subject);

  /// By device and level, such as "sim -O2".
  const std::map<std::string, Tally>& tallies() const { return tallies_; }

 private:
  bool interprets_ = false;
  bool emulates_gpu_ = false;
  std::vector<OwnedDevice> devices_;
  std::map<std::string, Tally> tallies_;
};

}  // namespace heddle::testing
