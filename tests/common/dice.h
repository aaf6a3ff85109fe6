// The source of chance for random programs.
#pragma once

#include <cstdint>
#include <vector>

namespace heddle::testing {

/// SplitMix64: the same on every host, which the standard distributions are not.
class Dice {
 public:
  explicit Dice(uint64_t seed) : state_(seed) {}

  uint64_t bits() {
    uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
    return mixed ^ mixed >> 31;
  }
  uint64_t below(uint64_t bound) { return bits() % bound; }
  bool one_in(uint64_t count) { return below(count) == 0; }
  template <typename T>
  T among(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }
  template <typename T>
  T among(const std::vector<T>& choices) {
    return choices[below(choices.size())];
  }

  uint64_t number(unsigned width) {
    const uint64_t power = uint64_t{1} << below(width);
    const uint64_t top = uint64_t{1} << (width - 1);
    return among({below(4), below(4), below(40), -below(9), power, power - 1, -power,
                  top + below(3) - 1, bits()});
  }

 private:
  uint64_t state_;
};

}  // namespace heddle::testing
