// Finds what a mistyped word was meant to be.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace heddle {

/// Insertions, deletions, replacements and swaps of neighbours each count one.
inline size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::vector<size_t>> cost(a.size() + 1, std::vector<size_t>(b.size() + 1));
  for (size_t i = 0; i <= a.size(); ++i) {
    for (size_t j = 0; j <= b.size(); ++j) {
      size_t& best = cost[i][j] = i + j;
      if (i == 0 || j == 0) continue;
      const size_t replaced = cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
      best = std::min({replaced, cost[i - 1][j] + 1, cost[i][j - 1] + 1});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        best = std::min(best, cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost.back().back();
}

/// "did you mean 'X'?" for the nearest of `known`, or `otherwise` if none is near.
template <typename Words>
std::string suggest(std::string_view word, const Words& known, std::string otherwise = "") {
  constexpr size_t kLongestCompared = 100;
  std::string_view nearest;
  size_t least = word.size() / 3 + 2;
  for (const std::string_view candidate : known) {
    if (std::max(word.size(), candidate.size()) > kLongestCompared) continue;
    const bool is_cut_short = word.size() > 3 && candidate.starts_with(word);
    const size_t distance = is_cut_short ? 1 : edit_distance(word, candidate);
    if (distance >= least || distance >= word.size()) continue;
    least = distance;
    nearest = candidate;
  }
  if (nearest.empty()) return otherwise;
  return "did you mean '" + std::string(nearest) + "'?";
}

}  // namespace heddle
