// The pages of the manual.
#pragma once

#include <string>
#include <vector>

#include "common/paths.h"

namespace heddle::testing {

inline std::vector<std::string> manual_pages() {
  std::vector<std::string> folders = list_folder(source_path("examples"));
  folders.push_back(source_path("examples"));
  folders.push_back(source_path("docs"));
  std::vector<std::string> pages = {source_path("README.md"), source_path("CONTRIBUTING.md")};
  for (const std::string& folder : folders) {
    for (const std::string& page : list_folder(folder, ".md")) pages.push_back(page);
  }
  return pages;
}

}  // namespace heddle::testing
