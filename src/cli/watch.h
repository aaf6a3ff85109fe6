// What `compile` and `opt` share to show a compilation from inside: its times and its IR.
#pragma once

#include "cli/command.h"
#include "compiler/handles.h"

namespace heddle::cli {

struct Watch {
  bool time_passes = false;
  std::vector<std::string> print_after;
  bool print_after_all = false;

  /// `others`, then --time-passes, --print-after and --print-after-all.
  std::vector<Option> options(std::vector<Option> others);
  /// Asks the compiler for what the user chose. The IR goes to standard error.
  Status apply_to(const OwnedOptions& options) const;
  /// Prints the table of times on standard error, if the user asked for it.
  void print_times(const OwnedOutput& output) const;
};

}  // namespace heddle::cli
