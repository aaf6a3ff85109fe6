// Random C++ loops that can be vectorized, or very nearly.
#pragma once

#include <cstdint>
#include <string>

namespace heddle::testing {

constexpr unsigned kRandomLoops = 5;
/// What each loop may touch of each buffer.
constexpr unsigned kRandomLoopBytes = 2560;

/// Defines `loops(const char* a, const char* b, char* out, int zero)`, which has `kRandomLoops`
/// loops. They differ in types, counts, alignments, directions and overlaps; `zero` hides some of
/// those from the compiler.
std::string random_loops(uint32_t seed);

}  // namespace heddle::testing
