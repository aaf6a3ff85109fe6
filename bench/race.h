// Times whole processes against each other. They take turns, so that whatever else the machine does
// slows all alike.
#pragma once

#include <string>
#include <vector>

#include "support/error.h"

namespace heddle::bench {

using CommandLine = std::vector<std::string>;

struct Cost {
  /// From the start of the process to its end.
  double milliseconds = 0;
  /// The most that was resident.
  double megabytes = 0;
};

/// Runs a program that PATH may find. It is an error if it fails.
Result<Cost> run_once(const CommandLine& command);

/// The median cost of each command over `rounds` turns, after one turn that warms the caches. No
/// turn starts after two seconds; if only the first has run by then, it counts.
Result<std::vector<Cost>> race(const std::vector<CommandLine>& commands, unsigned rounds);

/// Linux counts this into the peak of each process that we start.
double own_peak_megabytes();

double median(std::vector<double> values);

}  // namespace heddle::bench
