// Where tests find their inputs and put their outputs.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace heddle::testing {

std::string source_path(std::string_view relative);
std::string build_path(std::string_view relative);

/// Outside test data, which is not part of the repository.
std::string shared_path(std::string_view relative);
bool has_shared_data();

/// The entries of `folder` whose names end in `suffix`, sorted; none if there is no such folder.
std::vector<std::string> list_folder(const std::string& folder, std::string_view suffix = "");

/// The file's name without folder and extension, in the characters that a test's name may have.
std::string test_name_of(const std::string& path);

/// A new empty folder, removed with all its content at the end of the scope.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  std::string path(std::string_view name) const;
  /// Creates a file and returns its path.
  std::string write(std::string_view name, std::string_view content) const;

 private:
  std::string root_;
};

}  // namespace heddle::testing
