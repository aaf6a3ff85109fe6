// What the examples' host references share. Each writes its own inputs.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>

/// The same numbers in every run.
class Noise {
 public:
  /// From `-limit` up to, but not including, `limit`.
  int next(int limit) {
    state_ = state_ * 1664525 + 1013904223;
    return static_cast<int>((state_ >> 8) % (2 * limit)) - limit;
  }

 private:
  uint32_t state_ = 1;
};

/// Moves a whole array with `std::fread` or `std::fwrite`, or ends the program.
template <typename Array, typename Move>
void transfer(const char* path, const char* mode, Array& array, Move move) {
  std::FILE* file = std::fopen(path, mode);
  const bool is_moved = file != nullptr && move(&array, sizeof array, 1, file) == 1;
  if (file != nullptr && std::fclose(file) == 0 && is_moved) return;
  std::fprintf(stderr, "%s: cannot read or write %zu bytes\n", path, sizeof array);
  std::exit(1);
}

void save(const char* path, const auto& array) { transfer(path, "wb", array, std::fwrite); }
void load(const char* path, auto& array) { transfer(path, "rb", array, std::fread); }
