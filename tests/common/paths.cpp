#include "common/paths.h"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <filesystem>
#include <stdexcept>

#include "support/file.h"

namespace heddle::testing {

namespace fs = std::filesystem;

std::string source_path(std::string_view relative) {
  return fs::path(HEDDLE_SOURCE_DIR) / relative;
}

std::string build_path(std::string_view relative) { return fs::path(HEDDLE_BINARY_DIR) / relative; }

std::string shared_path(std::string_view relative) {
  return fs::path(HEDDLE_SHARED_DIR) / relative;
}

bool has_shared_data() { return fs::exists(shared_path("hardware")); }

std::vector<std::string> list_folder(const std::string& folder, std::string_view suffix) {
  std::vector<std::string> paths;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent)) {
    if (entry.path().string().ends_with(suffix)) paths.push_back(entry.path());
  }
  std::ranges::sort(paths);
  return paths;
}

std::string test_name_of(const std::string& path) {
  std::string name = fs::path(path).stem();
  std::ranges::replace_if(name, [](unsigned char c) { return !std::isalnum(c); }, '_');
  return name;
}

ScratchFolder::ScratchFolder() : root_(fs::temp_directory_path() / "heddle-test-XXXXXX") {
  if (!::mkdtemp(root_.data())) throw std::runtime_error("cannot create " + root_);
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(root_, ignored);
}

std::string ScratchFolder::path(std::string_view name) const { return fs::path(root_) / name; }

std::string ScratchFolder::write(std::string_view name, std::string_view content) const {
  std::string file = path(name);
  const Status written = write_file(file, bytes_of(content));
  if (!written.ok()) throw std::runtime_error(written.error().text());
  return file;
}

}  // namespace heddle::testing
