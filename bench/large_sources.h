// IR text that grows in one direction at a time, to show that no part of the compiler is worse than
// linear, or recurses as deep as its input is long.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace heddle::bench {

/// Each text is repeated, with `{0}` for the number of the step and `{1}` for that of the next.
struct Growth {
  std::string_view name;
  /// About 2,000 operations' worth, or a tenth of the limit.
  unsigned steps;
  /// At the top level.
  std::string_view definition;
  /// In the entry. Makes `%x{1}` from `%x{0}`.
  std::string_view step;
  /// After all steps, from the last back to the first. Makes `%r{0}` from `%r{1}`.
  std::string_view closing;
};

std::span<const Growth> all_growths();

/// A module whose entry is `@f(%p: buffer, %q: buffer, %x0: i32) -> (i32)`.
std::string write_source(const Growth& growth, unsigned steps);

}  // namespace heddle::bench
