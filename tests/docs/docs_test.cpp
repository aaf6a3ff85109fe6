// Runs the ```console blocks of the manual, and compares what the commands print.
//
// Each page has a scratch folder, with `examples` and `include` in it and this build's programs on
// the PATH.
//
//   ```cpp file=a.cpp          any block that names a file writes it, for the commands after it
//   ```console                 a line that starts with "$ " is a command for bash, which goes on
//                              after a backslash; the lines up to the next are what it prints
//   ```console figures=vary    numbers, and the spaces that align them, need not match
//   ```console skip            for commands that cannot run here
//
// A line of output that is just "..." stands for any lines. A command may fail only if it prints
// "error", and `echo $?` then shows its status. With HEDDLE_UPDATE_TESTS=1 in the environment, the
// pages are rewritten with what was printed; output that has "..." is kept while it matches.

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <span>

#include "common/process.h"
#include "common/testing.h"
#include "pages.h"
#include "support/file.h"
#include "support/text.h"

namespace heddle::testing {
namespace {

constexpr std::string_view kFence = "```";
constexpr std::string_view kPrompt = "$ ";
constexpr std::string_view kAnyLines = "...";

using Lines = std::vector<std::string>;
using LineSpan = std::span<const std::string>;

Lines lines_of(std::string_view text) {
  if (text.ends_with('\n')) text.remove_suffix(1);
  if (text.empty()) return {};
  const std::vector<std::string_view> views = split(text, '\n');
  return {views.begin(), views.end()};
}

/// Without spaces, and with `#` for each number.
std::string mask_figures(std::string_view line) {
  std::string masked;
  for (const unsigned char letter : line) {
    const bool is_in_number = masked.ends_with('#');
    if (std::isdigit(letter) || (is_in_number && (letter == '.' || letter == ','))) {
      if (!is_in_number) masked += '#';
    } else if (letter != ' ') {
      masked += static_cast<char>(letter);
    } else if (is_in_number) {
      masked += ';';
    }
  }
  return masked;
}

bool matches(LineSpan expected, LineSpan actual, bool figures_vary) {
  if (expected.empty()) return actual.empty();
  if (expected[0] == kAnyLines) {
    for (size_t skipped = 0; skipped <= actual.size(); ++skipped) {
      if (matches(expected.subspan(1), actual.subspan(skipped), figures_vary)) return true;
    }
    return false;
  }
  if (actual.empty()) return false;
  const bool is_same = figures_vary ? mask_figures(expected[0]) == mask_figures(actual[0])
                                    : expected[0] == actual[0];
  return is_same && matches(expected.subspan(1), actual.subspan(1), figures_vary);
}

class PageRun {
 public:
  PageRun(std::string path, bool updates) : path_(std::move(path)), updates_(updates) {
    run_process({"ln", "-s", source_path("examples"), source_path("include"), scratch_.path("")});
  }

  void run() {
    page_ = lines_of(must(read_text_file(path_)));
    while (next_ < page_.size()) {
      const std::string& line = keep_line();
      if (line.starts_with(kFence))
        run_block(split(std::string_view(line).substr(kFence.size()), ' '));
    }
    if (updates_) must(write_file(path_, bytes_of(join(updated_, "\n") + "\n")));
  }

 private:
  const std::string& keep_line() {
    updated_.push_back(page_.at(next_));
    return page_[next_++];
  }
  bool is_in_block() const { return page_.at(next_) != kFence; }

  void run_block(const std::vector<std::string_view>& words) {
    const auto has = [&](std::string_view word) { return std::ranges::count(words, word) != 0; };
    std::string content;
    while (is_in_block()) {
      if (words[0] == "console" && !has("skip")) {
        run_command(has("figures=vary"));
      } else {
        content += keep_line() + "\n";
      }
    }
    keep_line();
    for (const std::string_view word : words) {
      if (word.starts_with("file=")) scratch_.write(word.substr(word.find('=') + 1), content);
    }
  }

  void run_command(bool figures_vary) {
    SCOPED_TRACE(fmt::format("{}:{}", path_, next_ + 1));
    std::string command = keep_line();
    ASSERT_TRUE(command.starts_with(kPrompt)) << "output without a command";
    while (command.ends_with('\\')) command += "\n" + keep_line();
    Lines expected;
    while (is_in_block() && !page_[next_].starts_with(kPrompt)) expected.push_back(page_[next_++]);

    const std::string script = fmt::format("cd \"$1\" && PATH=$2:$PATH && exec 2>&1\n(exit {})\n{}",
                                           status_, command.substr(kPrompt.size()));
    const ProcessResult result = run_process(
        {"env", "NO_COLOR=1", "bash", "-c", script, "bash", scratch_.path(""), build_path("bin")});
    status_ = result.status;
    EXPECT_TRUE(status_ == 0 || contains(result.out, "error")) << command << "\n" << result.out;

    const Lines actual = lines_of(result.out);
    const bool is_right = matches(expected, actual, figures_vary);
    EXPECT_TRUE(is_right || updates_) << command << "\nprints:\n"
                                      << result.out << "and not:\n"
                                      << join(expected, "\n");
    const Lines& kept =
        is_right && std::ranges::count(expected, kAnyLines) != 0 ? expected : actual;
    updated_.insert(updated_.end(), kept.begin(), kept.end());
  }

  std::string path_;
  bool updates_;
  ScratchFolder scratch_;
  Lines page_;
  size_t next_ = 0;
  Lines updated_;
  int status_ = 0;
};

std::vector<std::string> pages_with_commands() {
  std::vector<std::string> pages = manual_pages();
  std::erase_if(pages, [](const std::string& page) {
    return !contains(must(read_text_file(page)), "\n```console");
  });
  return pages;
}

using Page = ::testing::TestWithParam<std::string>;

TEST_P(Page, ShowsWhatItsCommandsPrint) {
  PageRun(GetParam(), std::getenv("HEDDLE_UPDATE_TESTS") != nullptr).run();
}

INSTANTIATE_TEST_SUITE_P(All, Page, ::testing::ValuesIn(pages_with_commands()),
                         [](const auto& test) {
                           return test_name_of(test.param.substr(0, test.param.rfind('/'))) + "_" +
                                  test_name_of(test.param);
                         });

TEST(Matching, OnlyFiguresMayVary) {
  const Lines expected = {" 9.5%  1,024  a.cpp:3", "...", "end"};
  EXPECT_TRUE(matches(expected, Lines{"19.0%     77  a.cpp:4", "x", "y", "end"}, true));
  EXPECT_FALSE(matches(expected, Lines{"19.0%     77  a.cpp:4", "end"}, false));
  EXPECT_FALSE(matches(expected, Lines{" 9.5%  1,024  b.cpp:3", "end"}, true));
  EXPECT_FALSE(matches(expected, Lines{" 9.5%  1  24  a.cpp:3", "end"}, true));
  EXPECT_FALSE(matches(expected, Lines{expected[0], "end", "more"}, true));
}

}  // namespace
}  // namespace heddle::testing
