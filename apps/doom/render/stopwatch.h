// Wall-clock time, in laps.
#pragma once

#include <chrono>
#include <utility>

namespace heddle::doom {

class Stopwatch {
 public:
  /// Microseconds since the start, or since the last lap.
  double lap() {
    const Clock::time_point now = Clock::now();
    return std::chrono::duration<double, std::micro>(now - std::exchange(start_, now)).count();
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

}  // namespace heddle::doom
