// A program at one level, as lines of text that each know which source lines they come from.
#pragma once

#include <span>

#include "support/executable.h"
#include "support/source_files.h"

namespace heddle::report {

struct Line {
  /// A line number or an address.
  std::string margin;
  std::string text;
  /// Without columns.
  std::vector<Location> sources;
  bool is_heading = false;
};

struct Listing {
  std::string title;
  std::vector<Line> lines;
};

/// From IR text that has its locations, which leave the text. Also takes text that has none.
Listing list_text(std::string title, std::string_view text);

Listing list_bundles(std::span<const Executable::Program> programs);

/// The user's own files that `others` come from, in the order of their first mention.
Listing list_sources(std::span<const Listing> others, SourceFiles& files);

}  // namespace heddle::report
