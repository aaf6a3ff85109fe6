// `heddle compile` and `heddle run` as a user meets them.

#include <nlohmann/json.hpp>

#include "common/process.h"
#include "common/testing.h"
#include "support/file.h"
#include "support/text.h"

namespace heddle::testing {
namespace {

class CommandLine : public ::testing::Test {
 protected:
  static ProcessResult succeed(const std::vector<std::string>& arguments) {
    ProcessResult result = run_heddle(arguments);
    EXPECT_EQ(result.status, 0) << result.err;
    return result;
  }

  static std::string fail(const std::vector<std::string>& arguments, int status = 1) {
    const ProcessResult result = run_heddle(arguments);
    EXPECT_EQ(result.status, status) << result.err;
    return result.err;
  }

  /// A failed compile, which must leave an earlier output whole.
  std::string refuse(const std::string& name, const std::string& source) {
    const std::string output = scratch.write("earlier.xdna", "earlier");
    std::string message = fail({"compile", scratch.write(name, source), "-o", output});
    EXPECT_EQ(must(read_text_file(output)), "earlier");
    return message;
  }

  nlohmann::json read_json(const std::string& name) const {
    return nlohmann::json::parse(must(read_text_file(scratch.path(name))));
  }

  ScratchFolder scratch;
  const std::string mix_worker = source_path("examples/mix/mix.cpp");
  const std::string mix_pipeline = source_path("examples/mix/mix.loom");
};

TEST_F(CommandLine, TheMixExampleRunsFromSourcesAndFromItsImage) {
  Bytes a, b, expected;
  for (int32_t i = 0; i < 8192; ++i) {
    append_bytes(a, i * i);
    append_bytes(b, 7 - i);
    append_bytes(expected, 3 * i * i - (7 - i));
  }
  const std::string image = scratch.path("mix.xdna");
  succeed({"compile", mix_worker, mix_pipeline, "-o", image, "--report", scratch.path("report")});
  EXPECT_EQ(read_json("report")["workers"].size(), 4u);
  EXPECT_EQ(read_json("report")["workers"][0]["spills"], 0);

  for (std::vector<std::string> command : {
           std::vector<std::string>{"run", mix_worker, mix_pipeline, "--device", "interp"},
           {"run", mix_pipeline, mix_worker, "--device", "sim", "-O0"},
           {"run", image, "--device", "sim"},
       }) {
    command.insert(command.end(),
                   {"--in", scratch.write("a", text_of(a)), "--in", scratch.write("b", text_of(b)),
                    "--out", scratch.write("c", "") + ":32768", "--stats", scratch.path("stats")});
    succeed(command);
    EXPECT_EQ(must(read_file(scratch.path("c"))), expected);
  }
  const nlohmann::json stats = read_json("stats");
  EXPECT_EQ(stats["device"], "sim");
  EXPECT_GT(stats["setup_cycles"], 0);
  ASSERT_EQ(stats["tiles"].size(), 4u);
  // Two loads an element, sixteen elements a load, and at most two loads a cycle.
  EXPECT_GE(stats["tiles"][0]["busy_cycles"], 2048 / 16);
  EXPECT_LT(stats["tiles"][0]["busy_cycles"], 2048);
  EXPECT_GE(stats["cycles"], stats["tiles"][0]["busy_cycles"]);
}

TEST_F(CommandLine, TheSameSourcesGiveTheSameImage) {
  const auto image = [&] { return succeed({"compile", mix_worker, mix_pipeline, "-o", "-"}).out; };
  EXPECT_EQ(image(), image());
}

TEST_F(CommandLine, AFunctionTakesValuesAndPrintsItsResult) {
  scratch.write("scale.h", "constexpr int kScale = 3;");
  const std::string source = scratch.write("f.cpp", R"(#include <scale.h>
    long long scaled(long long x, signed char y) { return x * kScale + y + BIAS; })");
  for (const char* device : {"interp", "sim"}) {
    EXPECT_EQ(succeed({"run", source, "-I", scratch.path(""), "-DBIAS=100", "--device", device,
                       "--value", "-5000000000", "--value", "-1"})
                  .out,
              "-14999999901\n");
  }
}

TEST_F(CommandLine, AValueMustFitItsParameter) {
  const std::string source =
      scratch.write("f.loom", "func.def public @f(%x: i8) -> (i8) {\n func.return %x : i8\n}");
  EXPECT_EQ(succeed({"run", source, "--value", "255"}).out, "-1\n");
  EXPECT_EQ(succeed({"run", source, "--value", "-128"}).out, "-128\n");
  for (const char* value : {"256", "-129", "1.5"}) {
    EXPECT_TRUE(contains(fail({"run", source, "--value", value}), "i8, which has no value"));
  }
}

TEST_F(CommandLine, ATimeoutEndsAnEndlessRun) {
  const std::string source = scratch.write("f.cpp", "void f(volatile int x) { while (x) {} }");
  for (const char* device : {"interp", "sim"}) {
    EXPECT_TRUE(
        contains(fail({"run", source, "--device", device, "--value", "1", "--timeout", "50"}),
                 "did not finish within 50 ms"));
  }
}

TEST_F(CommandLine, CtrlCLeavesNothingOfAReductionBehind) {
  const std::string input = scratch.write("f.loom", "func.def public @f() {\n func.return\n}");
  const std::string test =
      "cd " + scratch.path("") + "; echo $$ > pid; echo \"$1\" > file; kill -INT $PPID; sleep 9";
  EXPECT_TRUE(contains(fail({"reduce", input, "--test", test}), "interrupted"));
  const auto noted = [&](const char* name) {
    return std::string(trim(must(read_text_file(scratch.path(name)))));
  };
  EXPECT_FALSE(read_file(noted("file")).ok());
  EXPECT_FALSE(read_file("/proc/" + noted("pid") + "/stat").ok());
}

TEST_F(CommandLine, DisasmSaysWhatElseAnImageIs) {
  EXPECT_TRUE(contains(fail({"disasm", source_path("tests/targets/version-1.spv")}), "--emit asm"));
}

TEST_F(CommandLine, AStructIsSentWithZerosForItsPadding) {
  const std::string source = scratch.write("f.cpp", R"(struct Pair { char tag; int value; };
    void f(Pair* out) { Pair pair; pair.tag = 1; pair.value = -1; *out = pair; })");
  for (const char* level : {"-O0", "-O2"}) {
    succeed({"run", source, level, "--inout", scratch.write("pair", "12345678")});
    EXPECT_EQ(must(read_file(scratch.path("pair"))), (Bytes{1, 0, 0, 0, 255, 255, 255, 255}));
  }
}

TEST_F(CommandLine, AConfigurationValueComesFromTheCommandLine) {
  const std::string source = scratch.write("f.loom", R"(config.decl @n : i32
    func.def public @f() -> (i32) { %n = config.get @n : i32  func.return %n : i32 })");
  for (const char* device : {"interp", "sim"}) {
    EXPECT_EQ(succeed({"run", source, "--device", device, "--config", "n=-7"}).out, "-7\n");
    EXPECT_TRUE(contains(fail({"run", source, "--device", device}), "f.loom:2:"));
  }
  EXPECT_TRUE(contains(fail({"run", source, "--config", "m=1"}), "no configuration value 'm'"));
  EXPECT_TRUE(contains(fail({"run", source, "--config", "n=1.5"}), "cannot be '1.5'"));
}

TEST_F(CommandLine, BadSourcesGetTheirPlaceAndCause) {
  EXPECT_TRUE(contains(refuse("a.cpp", "void f() {\n  int x = ;\n}"), "a.cpp:2:11: error:"));
  EXPECT_TRUE(contains(refuse("b.cpp", "void f(int** p) {\n  *p = new int;\n}"), "b.cpp:2:"));
  EXPECT_TRUE(contains(refuse("c.loom", "func.def @f() {\n  nonsense\n}"), "c.loom:2:3: error:"));
  EXPECT_TRUE(contains(refuse("d.cpp", "void f() {}\nvoid g() {}"), "--entry"));
  EXPECT_TRUE(contains(refuse("e.txt", ""), "does not tell its language"));
  EXPECT_TRUE(contains(refuse("f.cpp", "void g();\nvoid f() {\n  g();\n}"), "f.cpp:"));
  EXPECT_TRUE(contains(refuse("g.cpp", "void f(int* x) {\n  throw x[1];\n}"), "g.cpp:2:"));
  EXPECT_TRUE(
      contains(refuse("h.cpp", "int big[30000];\nint f(int i) { return big[i]++; }"), "h.cpp:"));
}

TEST_F(CommandLine, AnOutputNeverReplacesItsSource) {
  const std::string source = scratch.write("f.loom", "func.def @f() { func.return }");
  EXPECT_TRUE(contains(fail({"compile", source, "-o", source}), "overwrite"));
  EXPECT_TRUE(contains(fail({"run", source, "--stats", source}), "overwrite"));
  EXPECT_TRUE(contains(fail({"run", source, "--out", source + ":4"}), "overwrite"));
  const std::string cxx = scratch.write("f.cpp", "void f() {}");
  EXPECT_TRUE(contains(fail({"opt", cxx, "-o", cxx}), "overwrite"));
  const std::string assembly = scratch.write("f.s", "nop");
  EXPECT_TRUE(contains(fail({"asm", assembly, "-o", assembly}), "overwrite"));
}

TEST_F(CommandLine, OneUnwritableOutputKeepsTheOthersAsTheyWere) {
  const std::string source =
      scratch.write("f.loom", "func.def @f(%a: buffer, %b: buffer) { func.return }");
  const std::string kept = scratch.write("kept", "earlier");
  for (const std::string& bad : {scratch.path("no/folder"), scratch.path(""), kept + "/below"}) {
    for (const std::vector<std::string>& command : {
             std::vector<std::string>{"compile", source, "--report", kept, "-o", bad},
             {"run", source, "--out", kept + ":4", "--out", bad + ":4"},
             {"run", source, "--out", kept + ":4", "--in", source, "--stats", bad},
         }) {
      EXPECT_TRUE(contains(fail(command), bad + ": error: cannot write"));
      EXPECT_EQ(must(read_text_file(kept)), "earlier");
    }
  }
}

TEST_F(CommandLine, TheInterpreterSaysThatItCannotRunLowIr) {
  const std::string source =
      scratch.write("f.loom", "low.func.def @f(%n: reg<aie2p.er>) asm {\n return\n}");
  EXPECT_TRUE(contains(fail({"run", source, "--device", "interp", "--value", "1"}), "is Low IR"));
}

TEST_F(CommandLine, ArgumentsMustFitTheParameters) {
  const std::string in = scratch.write("in", std::string(32768, 'x'));
  const std::string out = scratch.write("out", "earlier");
  for (const char* device : {"interp", "sim"}) {
    const auto run = [&](std::vector<std::string> arguments) {
      arguments.insert(arguments.begin(), {"run", mix_worker, mix_pipeline, "--device", device});
      return fail(arguments);
    };
    EXPECT_TRUE(contains(run({"--in", in}), "3"));
    EXPECT_TRUE(contains(run({"--in", in, "--in", in, "--out", out + ":100"}), "32768"));
    EXPECT_TRUE(contains(run({"--in", in, "--value", "1", "--out", out + ":32768"}), "'b'"));
  }
  EXPECT_EQ(must(read_text_file(out)), "earlier");
}

TEST_F(CommandLine, WrongUsageExitsWithTwo) {
  fail({}, 2);
  fail({"compile", mix_worker}, 2);
  fail({"compile", mix_worker, "-o", "-", "--emit", "everything"}, 2);
  fail({"run", mix_worker, "--out", "no-size"}, 2);
  fail({"compile", mix_worker, "-o", "-", "--target", "toaster"}, 2);
  EXPECT_TRUE(contains(fail({"run", mix_worker, "--device", "toaster"}, 2), "vulkan or interp"));
  EXPECT_TRUE(contains(fail({"complie", mix_worker}, 2), "complie"));
  EXPECT_TRUE(contains(fail({"run", mix_worker, "-entry", "mix"}, 2), "mean '--entry'"));
}

}  // namespace
}  // namespace heddle::testing
