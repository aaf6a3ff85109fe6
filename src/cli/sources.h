// What `compile`, `run` and `opt` share: the sources, and the options that say how to read them.
#pragma once

#include "cli/command.h"
#include "compiler/handles.h"

namespace heddle::cli {

struct Sources {
  std::vector<std::string> paths;
  std::vector<std::string> include_paths;
  std::vector<std::string> defines;
  std::vector<std::string> configs;
  std::string log_bytes;
  std::string entry;
  std::string level = "2";
  std::string stack_bytes;

  /// The positional sources, -I, -D and --config, and then `more`.
  std::vector<Option> options(const std::vector<Option>& more);
  Option log_option();
  Option entry_option();
  Option level_option();
  Option stack_option();

  Result<OwnedProgram> read() const;
  /// The compiler's options so far, with further names and values.
  Result<OwnedOptions> compiler_options(
      std::initializer_list<std::pair<const char*, std::string>> more = {}) const;
};

Option locations_option(bool& locations);

/// Fails if `output` cannot be written, or is one of the `sources`. An empty one is not wanted.
Status check_output(const std::string& output, const std::vector<std::string>& sources);

}  // namespace heddle::cli
