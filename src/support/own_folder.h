// An installation may be moved, so its parts find each other by where they lie.
#pragma once

#include <dlfcn.h>
#include <link.h>

#include <climits>
#include <cstdlib>
#include <string>

namespace heddle {

/// Without links and dots; or as it is, if there is no such file.
inline std::string real_path(const std::string& path) {
  char resolved[PATH_MAX];
  return ::realpath(path.c_str(), resolved) != nullptr ? resolved : path;
}

/// Of the program or shared library that holds the caller, with a slash at its end.
inline std::string own_folder() {
  Dl_info info;
  link_map* map = nullptr;
  const bool is_library = ::dladdr1(reinterpret_cast<void*>(&own_folder), &info,
                                    reinterpret_cast<void**>(&map), RTLD_DL_LINKMAP) != 0 &&
                          map->l_name[0] != '\0';
  const std::string path = real_path(is_library ? map->l_name : "/proc/self/exe");
  return path.substr(0, path.rfind('/') + 1);
}

}  // namespace heddle
