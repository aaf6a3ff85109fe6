// heddle-doom as a user runs it, on Freedoom.
#include <nlohmann/json.hpp>

#include "common/process.h"
#include "common/testing.h"
#include "files/capture.h"
#include "support/file.h"
#include "support/text.h"

namespace heddle::doom {
namespace {

using testing::contains;
using testing::must;
using testing::ProcessResult;
using Arguments = std::vector<std::string>;

class Program : public ::testing::Test {
 protected:
  /// Runs with no display, and with the user's home in a scratch folder.
  ProcessResult run(const Arguments& arguments) const {
    Arguments command = {"env", "-C", scratch.path(""), "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY"};
    for (const char* name : {"HOME=", "XDG_DATA_HOME="}) command.push_back(name + home.path(""));
    command.push_back(testing::build_path("bin/heddle-doom"));
    command.insert(command.end(), arguments.begin(), arguments.end());
    return testing::run_process(command);
  }

  /// Expects success, and returns the figures.
  nlohmann::json figures_of(Arguments arguments) const {
    arguments.insert(arguments.begin() + 1, {"--stats", "stats.json"});
    const ProcessResult result = run(arguments);
    if (result.status != 0) throw std::runtime_error(result.err);
    return nlohmann::json::parse(text("stats.json"));
  }

  void expect_error(const Arguments& arguments, std::string_view message) const {
    const ProcessResult result = run(arguments);
    EXPECT_EQ(result.status, 1);
    EXPECT_EQ(result.out, "");
    EXPECT_TRUE(contains(result.err, message));
  }

  std::string text(std::string_view name) const { return must(read_text_file(scratch.path(name))); }

  /// Compares the file "hashes", as far as both go, with the unmodified engine's.
  void expect_reference_hashes(const std::string& name, size_t views) const {
    const std::string ours = text("hashes");
    const std::string theirs = must(read_text_file(testing::shared_path("doom/" + name + ".crc")));
    const std::vector<std::string_view> drawn = split(trim(ours), '\n');
    const std::vector<std::string_view> expected = split(trim(theirs), '\n');
    ASSERT_EQ(drawn.size(), views);
    for (size_t view = 0; view < std::min(views, expected.size()); ++view) {
      if (expected[view].ends_with('-')) continue;
      ASSERT_EQ(drawn[view], expected[view]) << name;
    }
  }

  /// Compiles a changed copy of the worker for ten tiles.
  void compile_worker(const std::string& from, const std::string& to) const {
    const std::string folder = testing::source_path("apps/doom/worker");
    std::string source = must(read_text_file(folder + "/worker.cpp"));
    source.replace(source.find(from), from.size(), to);
    const ProcessResult result = testing::run_heddle(
        {"compile", scratch.write("worker.cpp", source), folder + "/pipeline.loom", "-I", folder,
         "--config", "workers=10", "-o", scratch.path("a.xdna"), "--report", scratch.path("plan")});
    ASSERT_EQ(result.status, 0) << result.err;
  }

  testing::ScratchFolder scratch;
  testing::ScratchFolder home;
};

/// A demo of two players on the first map. The one whose eyes we use walks away and turns round.
std::string two_player_demo() {
  std::string demo = {109, 2, 1, 1, 0, 0, 0, 1, 0, 1, 1, 0, 0};
  for (int tic = 0; tic < 80; ++tic) {
    demo += {static_cast<char>(tic < 12 ? 25 : 0), 0, static_cast<char>(tic < 12 ? 0 : 4), 0};
    demo += {0, 0, 0, 0};
  }
  return demo + '\x80';
}

TEST_F(Program, WholeDemosHaveTheEnginesHashesOnTheHost) {
  SKIP_WITHOUT_SHARED_DATA();
  for (const auto& [iwad, demo, views] : {std::tuple{"freedoom1", "demo1", 1530},
                                          {"freedoom1", "demo3", 1240},
                                          {"freedoom2", "demo1", 1414}}) {
    figures_of({"check", "--device", "host", "--iwad", fmt::format("{}.wad", iwad), "--demo", demo,
                "--hashes", "hashes"});
    expect_reference_hashes(fmt::format("{}-{}", iwad, demo), views);
  }
}

// Fuzz first appears in view 99.
TEST_F(Program, AStretchWithFuzzIsExactOnTheSimulatorAndWithinItsBudgets) {
  const nlohmann::json figures = figures_of(
      {"check", "--device", "sim", "--demo", "demo3", "--views", "104", "--hashes", "hashes"});
  EXPECT_EQ(figures["workers"], 32);
  EXPECT_LE(figures["busy_cycles"].get<double>() / figures["pixels"].get<double>(), 5);
  EXPECT_LE(figures["median_view_cycles"], 72'000);
  EXPECT_LE(figures["input_bytes"].get<double>() / figures["views"].get<double>(), 190'000);
  SKIP_WITHOUT_SHARED_DATA();
  expect_reference_hashes("freedoom1-demo3", 104);
}

TEST_F(Program, EachDemoStartsExactlyOnTheSimulatorWithFewAndManyWorkers) {
  int extra_rounds = 0;
  for (const char* iwad : {"freedoom1.wad", "freedoom2.wad"}) {
    for (const auto& [demo, workers] :
         {std::pair{"demo1", 1}, {"demo2", 10}, {"demo3", 7}, {"demo4", 32}}) {
      const nlohmann::json figures =
          figures_of({"check", "--device", "sim", "--iwad", iwad, "--demo", demo, "--views", "4",
                      "--workers", std::to_string(workers)});
      EXPECT_EQ(figures["views"], 4);
      EXPECT_EQ(figures["workers"], workers);
      extra_rounds += figures["rounds"].get<int>() - 4;
    }
  }
  EXPECT_GT(extra_rounds, 0);
}

TEST_F(Program, TheScalarWorkerIsExactButSlower) {
  Arguments check = {"check", "--device", "sim", "--demo", "demo1", "--views", "2"};
  const nlohmann::json built_in = figures_of(check);
  check.push_back("--scalar");
  EXPECT_GT(figures_of(check)["busy_cycles"], built_in["busy_cycles"]);
  check.insert(check.end(), {"--image", "a.xdna"});
  expect_error(check, "error: --scalar and --image each choose a worker");
}

TEST_F(Program, SmallScreensAndLowDetailAreExact) {
  for (const int blocks : {3, 7, 10, 11}) {
    for (const int detail : {0, 1}) {
      const std::string settings = fmt::format("screenblocks {}\ndetaillevel {}\n", blocks, detail);
      const nlohmann::json figures =
          figures_of({"check", "--device", "host", "--demo", "demo3", "--views", "130", "--",
                      "-config", scratch.write("a.cfg", settings)});
      const int window = blocks == 11 ? 64000 : blocks * 32 * (blocks * 168 / 10 & ~7);
      EXPECT_NEAR(figures["pixels"].get<double>() / 130 / window, 1.25, 0.25);
      EXPECT_EQ(text("a.cfg"), settings);
    }
  }
}

TEST_F(Program, AnotherPlayersColoursAreExact) {
  scratch.write("two.lmp", two_player_demo());
  figures_of({"check", "--device", "host", "--demo", "two.lmp"});
  figures_of({"capture", "--device", "host", "--demo", "two.lmp", "-o", "two"});
  CaptureReader reader = must(CaptureReader::open(must(read_file(scratch.path("two"))), "two"));
  size_t translated = 0;
  while (!reader.at_end()) {
    const CapturedView captured = must(reader.next());
    translated +=
        std::ranges::count(captured.view.calls, DrawKind::kTranslatedColumn, &DrawCall::kind);
  }
  EXPECT_GT(translated, 100u);
}

TEST_F(Program, ACaptureReplaysWithOtherWorkersOnAnotherDevice) {
  const nlohmann::json captured =
      figures_of({"capture", "--device", "host", "--demo", "demo1", "--views", "2", "-o", "a"});
  const ProcessResult result = run(
      {"replay", "a", "--device", "sim", "--workers", "4", "--png", "views", "--stats", "stats"});
  EXPECT_TRUE(contains(result.out, "0 of 2 views differ")) << result.err;
  EXPECT_EQ(nlohmann::json::parse(text("stats"))["pixels"], captured["pixels"]);
  EXPECT_EQ(testing::list_folder(scratch.path("views"), ".png").size(), 2u);
}

TEST_F(Program, AUsersImageDrawsAndHasNoSpills) {
  compile_worker("", "");
  const nlohmann::json plan = nlohmann::json::parse(text("plan"));
  ASSERT_EQ(plan["workers"].size(), 10u);
  for (const nlohmann::json& worker : plan["workers"]) EXPECT_EQ(worker["spills"], 0);
  const Arguments check = {"check", "--device", "sim", "--image", "a.xdna", "--demo", "demo1"};
  Arguments one_view = check;
  one_view.insert(one_view.end(), {"--views", "1"});
  EXPECT_EQ(figures_of(one_view)["workers"], 10);
  one_view.insert(one_view.end(), {"--workers", "9"});
  expect_error(one_view, "a.xdna: error: the image has 10 workers, not 9");
}

TEST_F(Program, CheckFailsWhenTheWorkerIsWrong) {
  compile_worker("canvas[2] << 16", "canvas[3] << 16");
  const ProcessResult result =
      run({"check", "--device", "sim", "--image", "a.xdna", "--demo", "demo1", "--views", "2"});
  EXPECT_EQ(result.status, 1);
  EXPECT_TRUE(contains(result.err, "2 of 2 views differ from the engine's own: in view 0 at x "));
}

TEST_F(Program, PlayWithNoDisplayWritesAPictureAndLeavesTheUsersFilesAlone) {
  const ProcessResult result = run({"play", "--views", "2"});
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_TRUE(contains(result.out, "2 in 2 rounds"));
  EXPECT_TRUE(text_of(must(read_file(scratch.path("heddle-doom.png")))).starts_with("\x89PNG"));
  EXPECT_EQ(testing::list_folder(scratch.path("")).size(), 1u);
  EXPECT_TRUE(testing::list_folder(home.path("")).empty());
}

TEST_F(Program, BenchTimesTheEnginesRasterizerOnlyWhenAsked) {
  Arguments bench = {"bench", "--device", "host", "--demo", "demo1", "--views", "5"};
  const nlohmann::json plain = figures_of(bench);
  bench.push_back("--peer");
  const nlohmann::json timed = figures_of(bench);
  EXPECT_FALSE(plain.contains("median_rasterizer_microseconds"));
  EXPECT_TRUE(timed.contains("median_rasterizer_microseconds"));
  EXPECT_EQ(plain["input_bytes"], timed["input_bytes"]);
}

TEST_F(Program, BadInputGetsOneMessageAndLeavesTheOutputWhole) {
  scratch.write("out", "earlier");
  scratch.write("text.wad", "This is no game.");
  scratch.write("short.wad", std::string("IWAD\x09\0\0\0\x0c\0\0\0", 12));
  scratch.write("short.lmp", two_player_demo().substr(0, 100));
  const auto capture = [&](const Arguments& more, std::string_view message) {
    Arguments arguments = {"capture", "-o", "out", "--device", "sim"};
    arguments.insert(arguments.end(), more.begin(), more.end());
    expect_error(arguments, message);
    EXPECT_EQ(text("out"), "earlier");
  };
  capture({"--demo", "demo1", "--iwad", "none.wad"}, "none.wad: error: cannot find this IWAD");
  capture({"--demo", "demo1", "--iwad", "text.wad"}, "text.wad: error: this is not a WAD file");
  capture({"--demo", "demo1", "--iwad", "short.wad"},
          "short.wad: error: the WAD file is cut short");
  capture({"--demo", "demo9"}, "error: cannot find the demo 'demo9'");
  capture({"--demo", "playpal"}, "error: 'playpal' is not a demo");
  capture({"--demo", "short.lmp"}, "error: 'short.lmp' is not a demo, or is cut short");
  capture({"--demo", "demo1", "--image", "text.wad"}, "text.wad: error: ");
  capture({"--demo", "demo1", "--", "-file", "text.wad"}, "error: the Doom engine stopped: Wad");
  expect_error({"replay", "text.wad"}, "text.wad: error: this is not a capture");
  capture({"--demo", "demo1", "--stats", "no/folder"}, "no/folder: error: cannot write");
}

TEST_F(Program, WrongUsageHasStatus2) {
  EXPECT_EQ(run({"check"}).status, 2);
  EXPECT_EQ(run({"check", "--demo", "demo1", "--workers", "0"}).status, 2);
  EXPECT_EQ(run({"check", "--demo", "demo1", "--workers", "33"}).status, 2);
  EXPECT_EQ(run({"check", "--demo", "demo1", "--views", "0"}).status, 2);
  EXPECT_EQ(run({"check", "--demo", "demo1", "--device", "toaster"}).status, 2);
}

}  // namespace
}  // namespace heddle::doom
