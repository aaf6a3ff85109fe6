// The lines of the files that errors, profiles and reports point into.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "support/error.h"

namespace heddle {

/// Whether the file belongs to the system or to heddle, so that a user would rather be shown the
/// line that called into it.
bool is_library_file(std::string_view name);

class SourceFiles {
 public:
  /// For a source that is on no disk.
  void add(const std::string& name, std::string text);

  /// Without line ends or a byte-order mark. None unless `name` was added or is a regular file: a
  /// name may come from an image, and a pipe cannot be read twice.
  std::span<const std::string_view> lines(const std::string& name);
  std::optional<std::string_view> line(const Location& location);

 private:
  struct File {
    std::string text;
    std::vector<std::string_view> lines;
  };

  std::map<std::string, File> files_;
};

}  // namespace heddle
