// Where the cores spent their cycles, by source line.
#pragma once

#include "debug/explain.h"

namespace heddle::debug {

struct ProfileLine {
  /// Without a column. Empty for code that has no line.
  Location location;
  std::string function;
  /// Over all tiles.
  sim::BundleCycles cycles;
};

/// The dearest first. A bundle's cycle is shared among the lines of its instructions, and
/// the time in a library function counts for the line that called it.
std::vector<ProfileLine> profile_by_line(const Atlas& atlas, const Guards& guards);

}  // namespace heddle::debug
