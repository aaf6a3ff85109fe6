// Folders for a command's files. <filesystem> would add more to `heddle` than all of this.
#pragma once

#include <string>

#include "support/error.h"

namespace heddle::cli {

/// Also makes the folders above it. One that exists is no error.
Status make_folder(const std::string& path);

/// A new folder under TMPDIR, whose name starts with `prefix`.
Result<std::string> make_temporary_folder(std::string_view prefix);

/// With all that it holds, as far as that is possible. Follows no link.
void remove_folder(const std::string& path);

}  // namespace heddle::cli
