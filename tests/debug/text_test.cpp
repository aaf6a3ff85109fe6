// Text for people: diagnostics, and printf's formats.

#include <bit>
#include <cstdio>

#include "common/process.h"
#include "common/testing.h"
#include "support/diagnostic.h"
#include "support/format.h"
#include "support/text.h"

namespace heddle::testing {
namespace {

/// The source line and the caret's line for an error at the first `@` of `source`'s second line.
std::string excerpt(const std::string& source) {
  SourceFiles sources;
  sources.add("a.cpp", source);
  const auto column = static_cast<uint32_t>(sources.lines("a.cpp")[1].find('@') + 1);
  const std::string text = render(Error(Location{"a.cpp", 2, column}, "bad"), sources, false);
  return text.substr(text.find('\n') + 1);
}

TEST(Diagnostic, TheCaretStandsUnderItsCharacter) {
  EXPECT_EQ(excerpt("\xEF\xBB\xBFone\r\nx = @name;\r\nthree"),
            "    2 | x = @name;\n"
            "      |     ^~~~~");
  EXPECT_EQ(excerpt("\r\ta\t@"),
            "    2 |         a       @\n"
            "      |                 ^");
  EXPECT_EQ(excerpt("\n\"é日本e\u0301\" @"),
            "    2 | \"é日本e\u0301\" @\n"
            "      |          ^");
  EXPECT_EQ(excerpt("\n\x1b[2J\xFF\xE2\x80\xAE @"),
            "    2 | <U+001B>[2J<FF><U+202E> @\n"
            "      |                         ^");
}

TEST(Diagnostic, ALongLineIsCutAroundTheCaret) {
  for (const size_t before : {0, 79, 81, 119, 500, 3'000'000}) {
    const std::string text =
        excerpt("\n" + std::string(before, '-') + "@" + std::string(1'000'000, 'x'));
    const std::vector<std::string_view> lines = split(text, '\n');
    EXPECT_EQ(lines[0].find('@'), lines[1].find('^')) << text;
    EXPECT_TRUE(lines[0].ends_with("..."));
    EXPECT_LT(text.size(), 280u);
  }
}

TEST(Diagnostic, PlacesThatNoFileHasAreShownWithoutSource) {
  SourceFiles sources;
  sources.add("a.cpp", "one");
  const Error error = Error(Location{"a.cpp", 1, 900}, "bad \x1b")
                          .note({"a.cpp", 2, 1}, "past the end")
                          .note({"/dev/stdin", 1, 1}, "no regular file")
                          .hint("mend it");
  EXPECT_EQ(render(error, sources, false),
            "a.cpp:1:900: error: bad <U+001B>\n    1 | one\n      |    ^\n"
            "a.cpp:2:1: note: past the end\n/dev/stdin:1:1: note: no regular file\nhint: mend it");
}

TEST(Diagnostic, EveryLanguageQuotesItsSourceAndColourIsOnlyForWhoAsks) {
  const ScratchFolder scratch;
  const std::string heddle = build_path("bin/heddle");
  const std::string out = scratch.path("out");
  for (const auto& [command, name, source] :
       {std::tuple("compile", "a.cpp", "int f() { return nothing; }"),
        {"compile", "a.loom", "func.def @f() { nothing }"},
        {"asm", "a.s", "  nothing r0"}}) {
    const std::string path = scratch.write(name, source);
    const std::string plain = run_heddle({command, path, "-o", out}).err;
    EXPECT_TRUE(plain.starts_with(path + ":1:")) << plain;
    EXPECT_TRUE(contains(plain, fmt::format("    1 | {}\n      | {}^~~~~~~\n", source,
                                            std::string(std::string(source).find("no"), ' '))));
    EXPECT_TRUE(contains(
        run_process({"env", "NO_COLOR=", "CLICOLOR_FORCE=1", heddle, command, path, "-o", out}).err,
        "\x1b[1;31merror:"));
    EXPECT_EQ(
        run_process({"env", "NO_COLOR=1", "CLICOLOR_FORCE=1", heddle, command, path, "-o", out})
            .err,
        plain);
  }
}

TEST(Diagnostic, ObviousSlipsGetAHint) {
  const ScratchFolder scratch;
  for (const auto& [command, name, source, hint] :
       {std::tuple("compile", "a.cpp", "void f() { assert(1); }", "add #include <cassert>"),
        {"compile", "a.cpp", "uint8_t f();", "add #include <cstdint>"},
        {"compile", "a.loom", "func.def @f() { func.retrun }", "did you mean 'func.return'?"},
        {"asm", "a.s", "movxn r0, #1", "did you mean 'movx"}}) {
    EXPECT_TRUE(
        contains(run_heddle({command, scratch.write(name, source), "-o", scratch.path("out")}).err,
                 std::string("\nhint: ") + hint));
  }
}

Format::Value value_of(std::integral auto number) { return {static_cast<uint64_t>(number)}; }
Format::Value value_of(double number) { return {std::bit_cast<uint64_t>(number)}; }
Format::Value value_of(const char* text) { return {.text = text}; }

void expect_as_in_c(const char* format, auto... arguments) {
  char expected[200];
  std::snprintf(expected, sizeof expected, format, arguments...);
  const Format parsed = must(Format::parse(format));
  ASSERT_EQ(parsed.arguments().size(), sizeof...(arguments));
  EXPECT_EQ(parsed.apply(std::vector{value_of(arguments)...}), expected);
}

TEST(Format, GivesWhatTheCLibraryGives) {
  expect_as_in_c("%d %i %u %x %#X %o 100%%", -5, INT32_MIN, -1, -2, 255, 8);
  expect_as_in_c("[%5d] [%-5d] [%05d] [%+.3d] [% d] [%.0d]", 1, 2, -3, 4, 5, 0);
  expect_as_in_c("%lld %llu %lx %zu %hhd %hu", INT64_MIN, -1LL, -1L, size_t{7}, 200, -1);
  expect_as_in_c("%f %8.2f %e %g %a %lf", 1.5, -2.345, 1e300, 1e-5, 0.1, -0.0);
  expect_as_in_c("[%c] [%3c] [%s] [%-6s] [%.2s]", 'a', 'b', "one", "two", "three");
  expect_as_in_c("[%*d] [%*.*f] [%*s] [%.*s]", 4, 1, -8, 2, 0.5, -4, "ab", -1, "whole");
}

TEST(Format, RefusesWhatNoDeviceCanRecord) {
  for (const char* format : {"%n", "%Lf", "%ls", "%y", "%hhhd"}) {
    EXPECT_TRUE(fails_with(Format::parse(format), format));
  }
  EXPECT_TRUE(fails_with(Format::parse("50%"), "ends in the middle"));
  EXPECT_TRUE(fails_with(Format::parse("%99999999999d"), "at most 4096"));
}

}  // namespace
}  // namespace heddle::testing
