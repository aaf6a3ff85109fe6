// What `heddle run` shows of a run besides its outputs: printf's text, a timeline and a profile.
#pragma once

#include "cli/command.h"
#include "heddle/debug.h"

namespace heddle::cli {

struct Insight {
  std::string trace;
  bool profile = false;
  bool unchecked = false;

  /// --trace, --profile and --no-checks.
  std::vector<Option> options();
  bool needs_simulator() const { return profile || !trace.empty(); }
  Status apply_to(heddle_invocation* invocation) const;

  // For a run that has ended, well or badly.

  /// Prints what the workers printed, and writes the timeline.
  Status report(heddle_invocation* invocation) const;
  /// Empty unless one was asked for.
  Result<std::string> profile_text(const heddle_image* image, heddle_invocation* invocation) const;
};

}  // namespace heddle::cli
