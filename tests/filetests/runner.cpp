// Runs the *.loom-test and *.cpp-test files in the folders beside this one.
//
//   // RUN: heddle opt --passes cse     the command; it holds until the next RUN line
//   ...                                 the input, which becomes the command's last argument
//   // ----
//   ...                                 what the command prints, errors included, but not the
//                                       source lines that those quote
//   // ====                             the next case
//
// With HEDDLE_UPDATE_TESTS=1 in the environment, the expected text is rewritten instead.

#include <cstdlib>

#include "common/process.h"
#include "common/testing.h"
#include "support/file.h"
#include "support/text.h"

namespace heddle::testing {
namespace {

constexpr std::string_view kRun = "// RUN: heddle ";
constexpr std::string_view kExpected = "// ----";
constexpr std::string_view kNextCase = "// ====";

struct Case {
  size_t line = 1;
  std::string command;
  std::string input;
  std::string expected;
};

std::vector<Case> read_cases(std::string_view text) {
  std::vector<Case> cases(1);
  bool in_expected = false;
  size_t number = 0;
  for (const std::string_view line : split(trim(text), '\n')) {
    ++number;
    if (line == kNextCase) {
      cases.push_back({number + 1, cases.back().command});
      in_expected = false;
    } else if (line == kExpected) {
      in_expected = true;
    } else {
      if (line.starts_with(kRun)) cases.back().command = line.substr(kRun.size());
      (in_expected ? cases.back().expected : cases.back().input).append(line).append("\n");
    }
  }
  return cases;
}

std::string without_quoted_source(std::string_view text) {
  std::vector<std::string_view> lines = split(text, '\n');
  std::erase_if(lines, [](std::string_view line) {
    const size_t bar = line.find_first_not_of(" 0123456789");
    return bar != std::string_view::npos && bar > 0 && line[bar] == '|';
  });
  return join(lines, "\n");
}

std::string run_case(const Case& test, const std::string& input_name) {
  const ScratchFolder scratch;
  std::vector<std::string> arguments;
  for (const std::string_view word : split(test.command, ' ')) arguments.emplace_back(word);
  arguments.push_back(scratch.write(input_name, test.input));
  const ProcessResult result = run_heddle(arguments);
  EXPECT_EQ(result.status, result.err.find("error: ") == std::string::npos ? 0 : 1) << result.err;

  // Whatever IR comes out must read back as itself.
  const bool prints_ir =
      arguments[0] == "opt" || test.command.find("--emit high") != std::string::npos;
  if (prints_ir && result.status == 0 && result.out.find(" loc(") == std::string::npos) {
    const ProcessResult again = run_heddle({"opt", scratch.write("output.loom", result.out)});
    EXPECT_EQ(again.out, result.out) << again.err;
  }

  std::string printed = result.out + without_quoted_source(result.err);
  const std::string folder = scratch.path("");
  for (size_t at; (at = printed.find(folder)) != std::string::npos;)
    printed.erase(at, folder.size());
  return printed;
}

std::vector<std::string> test_files() {
  std::vector<std::string> files;
  for (const std::string& folder : list_folder(source_path("tests/filetests"))) {
    for (const std::string& file : list_folder(folder, "-test")) files.push_back(file);
  }
  return files;
}

using File = ::testing::TestWithParam<std::string>;

TEST_P(File, PrintsWhatItSays) {
  const std::string& path = GetParam();
  const bool update = std::getenv("HEDDLE_UPDATE_TESTS") != nullptr;
  std::vector<std::string> updated;
  for (const Case& test : read_cases(must(read_text_file(path)))) {
    SCOPED_TRACE(fmt::format("{}:{}", path, test.line));
    ASSERT_FALSE(test.command.empty()) << "no RUN line";
    const std::string printed =
        run_case(test, path.ends_with(".cpp-test") ? "input.cpp" : "input.loom");
    updated.push_back(fmt::format("{}{}\n{}", test.input, kExpected, printed));
    if (!update) {
      EXPECT_EQ(std::string(trim(printed)), std::string(trim(test.expected)));
    }
  }
  if (update) must(write_file(path, bytes_of(join(updated, fmt::format("{}\n", kNextCase)))));
}

INSTANTIATE_TEST_SUITE_P(All, File, ::testing::ValuesIn(test_files()), [](const auto& test) {
  const std::string folder = test.param.substr(0, test.param.rfind('/'));
  return test_name_of(folder) + "_" + test_name_of(test.param);
});

}  // namespace
}  // namespace heddle::testing
