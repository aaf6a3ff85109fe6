// Inputs that ask for too much, and inputs that an editor has saved in its own way.
#include "common/process.h"
#include "common/testing.h"
#include "support/file.h"
#include "support/text.h"

namespace heddle::testing {
namespace {

/// `pattern` for each level: {0} is the level, and {1} the one below.
std::string ladder(std::string_view pattern, int levels) {
  std::string text;
  for (int level = 1; level <= levels; ++level) {
    text += fmt::format(fmt::runtime(pattern), level, level - 1);
  }
  return text;
}

ProcessResult compile(const std::string& name, const std::string& source) {
  const ScratchFolder scratch;
  // A Clang that was stopped midway is abandoned on purpose.
  return run_process({"env", "ASAN_OPTIONS=detect_leaks=0", build_path("bin/heddle"), "compile",
                      scratch.write(name, source), "--emit", "high", "-o", "-"});
}

TEST(Limits, RunawayCxxIsRefused) {
  const std::string doubling = ladder("#define A{0} A{1} A{1}\n", 40);
  const std::pair<std::string, const char*> refusals[] = {
      {"#define A0\n" + doubling + "A40", "a.cpp:42:1: error: the macros of this source expand"},
      {"#define A0 +1\n" + doubling + "#if A40\n#endif", "to more than 2097152 tokens"},
      {"#define D(a) a+a\nint x = " + ladder("D(", 40) + "1" + ladder(")", 40) + ";",
       "to more than 2097152 tokens"},
      {"template <int N, long K> struct T : T<N - 1, 2 * K>, T<N - 1, 2 * K + 1> {};\n"
       "template <long K> struct T<0, K> {};\nT<40, 0> t;",
       "more than 32768 instances of templates"},
      {ladder("char g{}[40'000'000];\n", 200), "a.cpp:2:6: error: the static data of a source"},
  };
  for (const auto& [source, message] : refusals) {
    const ProcessResult result = compile("a.cpp", source);
    EXPECT_EQ(result.status, 1) << message;
    EXPECT_TRUE(contains(result.err, message));
  }
}

TEST(Limits, ForcedInliningStopsDoubling) {
  const std::string source =
      "func.def @f0(%p: buffer) { %x = buffer.load %p : i32  %y = scalar.muli %x, %x : i32\n"
      "  buffer.store %y, %p : i32  func.return }\n" +
      ladder(
          "func.def inline @f{0}(%p: buffer) {{ func.call @f{1}(%p) : (buffer) -> ()\n"
          "  func.call @f{1}(%p) : (buffer) -> ()  func.return }}\n",
          100);
  const ScratchFolder scratch;
  const ProcessResult result =
      run_heddle({"opt", scratch.write("a.loom", source), "--passes", "inline"});
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_LT(split(result.out, '\n').size(), 250'000u);
}

TEST(Limits, AHugeNumPyHeaderIsRefused) {
  const ScratchFolder scratch;
  const std::string prefix("\x93NUMPY\2\0\0\0\1\0", 12);
  const ProcessResult result =
      run_heddle({"run", source_path("examples/embed/scale.loom"), "--config", "rows=1", "--in",
                  scratch.write("a.npy", prefix + std::string(1 << 16, ','))});
  EXPECT_TRUE(contains(result.err, "a NumPy header may have at most 65535 bytes"));
}

TEST(Limits, AMessageQuotesOnlyTheStartOfAHugeWord) {
  const ProcessResult result =
      compile("a.loom", "config.def @n = " + std::string(100'000, '9') + " : i32");
  EXPECT_TRUE(contains(result.err, "999... is not a value of type i32"));
  EXPECT_LT(result.err.size(), 2000u);
}

TEST(Limits, AnEndlessInputIsRefused) {
  const ProcessResult result = run_heddle({"sim", "array", "/dev/zero"});
  EXPECT_TRUE(contains(result.err, "larger than the limit of 134217728 bytes"));
}

/// With a byte-order mark, CRLF, tabs for spaces and no final newline.
std::string untidy(std::string_view text) {
  return "\xef\xbb\xbf" + join(split(join(split(trim(text), '\n'), "\r\n"), ' '), "\t");
}

TEST(Limits, UntidyTextMeansTheSame) {
  const ScratchFolder scratch;
  for (const auto& [sample, name, command] :
       {std::tuple{"examples/mix/mix.cpp", "MIX.CPP", "opt"},
        {"examples/fir/fir.loom", "FIR.LOOM", "opt"},
        {"tests/sim_core/programs/hardware-loop.s", "LOOP.S", "asm"}}) {
    const std::string copy = scratch.write(name, untidy(must(read_text_file(source_path(sample)))));
    const ProcessResult clean = run_heddle({command, source_path(sample), "-o", "-"});
    ASSERT_NE(clean.out, "") << clean.err;
    EXPECT_EQ(run_heddle({command, copy, "-o", "-"}).out, clean.out) << sample;
  }
}

}  // namespace
}  // namespace heddle::testing
