// Medians and percentiles of measurements.
#pragma once

#include <algorithm>
#include <vector>

namespace heddle::doom {

/// The value that `fraction` of the values lie below, from 0 up to but not including 1.
inline double quantile(std::vector<double> values, double fraction) {
  if (values.empty()) return 0;
  const auto place = values.begin() + static_cast<ptrdiff_t>(fraction * std::ssize(values));
  std::nth_element(values.begin(), place, values.end());
  return *place;
}

}  // namespace heddle::doom
