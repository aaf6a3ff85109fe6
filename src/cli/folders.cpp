#include "cli/folders.h"

#include <ftw.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace heddle::cli {

Status make_folder(const std::string& path) {
  for (size_t end = 0; end != std::string::npos;) {
    end = path.find('/', end + 1);
    // With the slash, a file of that name is an error.
    const std::string part = path.substr(0, end) + '/';
    struct stat found;
    if (::mkdir(part.c_str(), 0777) != 0 &&
        (errno != EEXIST || ::stat(part.c_str(), &found) != 0)) {
      return Error(Location{path}, "cannot make this folder: {}", std::strerror(errno));
    }
  }
  return {};
}

Result<std::string> make_temporary_folder(std::string_view prefix) {
  const char* chosen = std::getenv("TMPDIR");
  const std::string parent = chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
  std::string path = fmt::format("{}/{}-XXXXXX", parent, prefix);
  if (::mkdtemp(path.data()) != nullptr) return path;
  return Error(Location{parent}, "cannot make a temporary folder here: {}", std::strerror(errno));
}

void remove_folder(const std::string& path) {
  constexpr int kOpenFolders = 16;
  const auto remove = [](const char* entry, const struct stat*, int, FTW*) {
    std::remove(entry);
    return 0;
  };
  ::nftw(path.c_str(), remove, kOpenFolders, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

}  // namespace heddle::cli
