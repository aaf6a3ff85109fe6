// The manual's links lead somewhere, and it knows every flag of every command.

#include <cctype>
#include <filesystem>
#include <set>

#include "common/process.h"
#include "common/testing.h"
#include "pages.h"
#include "support/file.h"
#include "support/text.h"

namespace heddle::testing {
namespace {

using Words = std::vector<std::string>;

/// The lines of a page that are not code.
Words prose_of(const std::string& page) {
  const std::string text = must(read_text_file(page));
  Words lines;
  bool is_fenced = false;
  for (const std::string_view line : split(text, '\n')) {
    if (line.starts_with("```")) is_fenced = !is_fenced;
    if (!is_fenced && !line.starts_with("    ")) lines.emplace_back(line);
  }
  return lines;
}

/// As GitHub makes them of the headings.
std::set<std::string> anchors_of(const std::string& page) {
  std::set<std::string> anchors;
  for (const std::string& line : prose_of(page)) {
    if (!line.starts_with('#')) continue;
    std::string anchor;
    for (const unsigned char letter : line.substr(line.find(' ') + 1)) {
      if (letter == ' ' || letter == '-') anchor += '-';
      if (std::isalnum(letter) || letter == '_') anchor += static_cast<char>(std::tolower(letter));
    }
    anchors.insert(anchor);
  }
  return anchors;
}

Words links_of(const std::string& page) {
  Words links;
  for (const std::string& line : prose_of(page)) {
    bool is_quoted = false;
    for (size_t at = 0; at < line.size(); ++at) {
      if (line[at] == '`') is_quoted = !is_quoted;
      if (is_quoted || line.compare(at, 2, "](") != 0) continue;
      links.push_back(line.substr(at + 2, line.find(')', at) - at - 2));
    }
  }
  return links;
}

TEST(Manual, LinksLeadToFilesAndHeadings) {
  size_t followed = 0;
  for (const std::string& page : manual_pages()) {
    for (const std::string& link : links_of(page)) {
      if (link.starts_with("https://")) continue;
      SCOPED_TRACE(fmt::format("{} links to {}", page, link));
      const std::vector<std::string_view> parts = split(link, '#');
      const std::string target =
          parts[0].empty() ? page : page.substr(0, page.rfind('/') + 1).append(parts[0]);
      if (!std::filesystem::exists(target)) {
        ADD_FAILURE() << "there is no such file";
      } else if (parts.size() > 1) {
        EXPECT_TRUE(anchors_of(target).contains(std::string(parts[1])));
      }
      ++followed;
    }
  }
  EXPECT_GT(followed, 100U);
}

/// Each word of `text` that starts with two dashes.
std::set<std::string> flags_in(std::string_view text) {
  std::set<std::string> flags;
  for (size_t at = text.find("--"); at != std::string_view::npos; at = text.find("--", at + 2)) {
    const size_t end = text.find_first_not_of("abcdefghijklmnopqrstuvwxyz-", at);
    flags.emplace(text.substr(at, end - at));
  }
  return flags;
}

Words subcommands_in(std::string_view help) {
  Words names;
  bool is_listing = false;
  for (const std::string_view line : split(help, '\n')) {
    if (!line.starts_with("  ")) {
      is_listing = line == "Subcommands:";
    } else if (is_listing && line[2] != ' ') {
      names.emplace_back(line.substr(2, line.find(' ', 2) - 2));
    }
  }
  return names;
}

/// Returns the number of commands checked: this one, and those under it.
size_t check_help(const Words& command, const std::set<std::string>& documented) {
  SCOPED_TRACE(join(command, " "));
  const auto followed_by = [&](const std::string& word) {
    Words words = command;
    words.push_back(word);
    return words;
  };
  const std::string help = run_process(followed_by("--help")).out;
  EXPECT_TRUE(contains(help, "\nExample:\n  "));
  for (const std::string& flag : flags_in(help)) {
    EXPECT_TRUE(documented.contains(flag)) << "no page has " << flag;
  }
  size_t count = 1;
  for (const std::string& name : subcommands_in(help)) {
    count += check_help(followed_by(name), documented);
  }
  return count;
}

std::set<std::string> documented_flags() {
  std::set<std::string> flags;
  for (const std::string& page : manual_pages()) flags.merge(flags_in(must(read_text_file(page))));
  return flags;
}

TEST(Manual, HasEveryFlagOfHeddleWhoseCommandsHaveExamples) {
  EXPECT_GE(check_help({build_path("bin/heddle")}, documented_flags()), 13U);
}

TEST(Manual, HasEveryFlagOfDoomWhoseCommandsHaveExamples) {
  const std::string program = build_path("bin/heddle-doom");
  if (!std::filesystem::exists(program)) GTEST_SKIP() << "Doom is not built";
  EXPECT_GT(check_help({program}, documented_flags()), 1U);
}

}  // namespace
}  // namespace heddle::testing
