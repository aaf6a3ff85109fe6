// Holds the code to the table of folders in docs/architecture.md. The linker alone would let a
// header through.

#include <algorithm>
#include <map>
#include <set>

#include "common/testing.h"
#include "support/file.h"
#include "support/text.h"

namespace heddle::testing {
namespace {

using Uses = std::map<std::string, std::vector<std::string>>;

Uses read_table() {
  Uses uses;
  const std::string page = must(read_text_file(source_path("docs/architecture.md")));
  for (const std::string_view line : split(page, '\n')) {
    constexpr std::string_view kStart = "| `src/";
    if (!line.starts_with(kStart)) continue;
    auto& used = uses[std::string(line.substr(kStart.size(), line.find("/`") - kStart.size()))];
    for (const std::string_view name : split(split(line, '|')[3], ',')) {
      if (!trim(name).empty()) used.emplace_back(trim(name));
    }
  }
  return uses;
}

void add_reachable(const Uses& uses, const std::string& folder, std::set<std::string>& reached) {
  if (!reached.insert(folder).second) return;
  for (const std::string& used : uses.at(folder)) add_reachable(uses, used, reached);
}

/// Calls `check` with each file below `folder` and each header that it includes in quotes.
template <typename Check>
void for_each_include(const std::string& folder, const Check& check) {
  for (const std::string& path : list_folder(folder)) {
    for_each_include(path, check);
    if (!path.ends_with(".h") && !path.ends_with(".cpp")) continue;
    const std::string text = must(read_text_file(path));
    for (const std::string_view line : split(text, '\n')) {
      if (line.starts_with("#include \"")) check(path, split(line, '"')[1]);
    }
  }
}

TEST(Layers, EachFolderIncludesOnlyWhatItMay) {
  const Uses uses = read_table();
  ASSERT_GT(uses.size(), 10u);
  for (const auto& entry : uses) {
    std::set<std::string> allowed = {"heddle"};
    add_reachable(uses, entry.first, allowed);
    for_each_include(
        source_path("src/" + entry.first), [&](const std::string& file, std::string_view header) {
          // What the planner and the core's back end pass to each other.
          if (entry.first.starts_with("target/xdna/") && header == "target/xdna/core_program.h")
            return;
          const auto holds_header = [&](const std::string& folder) {
            return header.starts_with(folder + "/");
          };
          EXPECT_TRUE(std::ranges::any_of(allowed, holds_header)) << file << " includes " << header;
        });
  }
}

TEST(Layers, DoomUsesOnlyTheCApis) {
  const Uses uses = read_table();
  for_each_include(source_path("apps/doom"), [&](const std::string& file, std::string_view header) {
    // Neither the owners of C handles nor the command line's helpers are a way into the toolchain.
    if (header.starts_with("support/") || header.ends_with("/handles.h") ||
        header == "cli/command.h" || header == "cli/progress.h")
      return;
    for (const auto& entry : uses) {
      EXPECT_FALSE(header.starts_with(entry.first + "/")) << file << " includes " << header;
    }
  });
}

}  // namespace
}  // namespace heddle::testing
