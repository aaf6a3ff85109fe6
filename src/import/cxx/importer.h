// C++ to High IR (docs/cxx.md). Clang takes far longer to load than a compile takes to run, so the
// importer is a module of its own, opened with dlopen when there is C++ to read. This header is all
// that its caller needs. The two sides share C++ types, so they must come from the same build.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "ir/module.h"

namespace heddle::cxx {

/// By public function, then by parameter: the IR type of the numbers that a pointer points to. It
/// is empty for any other parameter, and where bytes of any kind will do.
using Pointees = std::map<std::string, std::vector<std::string>, std::less<>>;

struct Request {
  /// Names the text in errors and places, and is where `#include "..."` starts looking. A name that
  /// ends in `.c` is read as C.
  std::string file;
  std::string_view text;
  std::vector<std::string> include_paths;
  /// NAME or NAME=VALUE.
  std::vector<std::string> defines;
  /// If not null, gets the path of each header that was read.
  std::vector<std::string>* headers = nullptr;
  /// If not null, gets those of the source.
  Pointees* pointees = nullptr;
};

constexpr char kEntryName[] = "heddle_import_cxx";

}  // namespace heddle::cxx

/// Fills the empty `module`, or sets `status` to an error and leaves a module to throw away.
///
/// What other sources may refer to is public. A function that is used but not defined becomes a
/// declaration; such a variable is a `global.load` of a symbol that the module lacks. A public name
/// holds a dot if it is a namespace member, a method or an overload.
extern "C" [[gnu::visibility("default")]] void heddle_import_cxx(
    const heddle::cxx::Request& request, heddle::ir::Module& module, heddle::Status& status);
