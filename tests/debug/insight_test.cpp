// The profile, the timeline and the HTML report.

#include <unistd.h>

#include <map>
#include <nlohmann/json.hpp>
#include <sstream>

#include "support/file.h"
#include "support/text.h"
#include "workbench.h"

namespace heddle::testing {
namespace {

using nlohmann::json;

constexpr char kWorker[] = R"(extern "C" void mix(const int* a, const int* b, int* out) {
  for (int i = 0; i < 256; ++i) out[i] = a[i] - b[i];
  for (int i = 0; i < 64; ++i) out[i] = a[i] / (b[i] + 1);
})";

class Insight : public Workbench {
 protected:
  json read_json(const std::string& name) const {
    return json::parse(must(read_text_file(scratch.path(name))));
  }

  /// The run's statistics, without the host's time.
  json stats_of(Words more) {
    more.insert(more.end(), {"--stats", scratch.path("stats.json")});
    result = run_worker(kWorker, more);
    EXPECT_EQ(result.status, 0) << result.err;
    json stats = read_json("stats.json");
    stats.erase("wall_nanoseconds");
    return stats;
  }

  static uint64_t total(const json& stats, const char* key) {
    uint64_t sum = 0;
    for (const json& tile : stats["tiles"]) sum += tile[key].get<uint64_t>();
    return sum;
  }

  ProcessResult result;
};

TEST_F(Insight, WatchingChangesNoCycle) {
  EXPECT_EQ(stats_of({"--no-checks"}),
            stats_of({"--profile", "--trace", scratch.path("trace.json")}));
}

TEST_F(Insight, TheProfileAddsUpAndBlamesTheDivision) {
  const json stats = stats_of({"--profile"});
  const std::vector<std::string_view> lines = split(result.out, '\n');
  EXPECT_TRUE(contains(lines[1], "kernel.cpp:3"));
  EXPECT_TRUE(contains(lines[1], "out[i] = a[i] / (b[i] + 1);"));
  uint64_t sums[3] = {};
  for (size_t index = 1; !lines.at(index).ends_with("modelled"); ++index) {
    std::istringstream row{std::string(lines[index])};
    std::string share;
    row >> share;
    for (uint64_t& sum : sums) {
      uint64_t cycles = 0;
      row >> cycles;
      sum += cycles;
    }
  }
  EXPECT_EQ(sums[0], total(stats, "busy_cycles"));
  EXPECT_EQ(sums[1], total(stats, "stall_cycles"));
  EXPECT_EQ(sums[2], total(stats, "wait_cycles"));
}

TEST_F(Insight, NopsCountForWhatWaitsAndNotForWhatFillsTheGap) {
  constexpr char kSpinner[] = R"(extern "C" void mix(const volatile int* a, const int*, int* out) {
    for (int i = 0; i < 256; ++i) out[i] = 1;
    while (a[0] == 2304) {}
  })";
  const ProcessResult spin = run_worker(kSpinner, {"--profile", "--max-cycles", "50000"});
  EXPECT_TRUE(contains(split(spin.out, '\n').at(1), "kernel.cpp:3"));
}

TEST_F(Insight, TheTimelineAgreesWithTheCounts) {
  const json stats = stats_of({"--trace", scratch.path("trace.json")});
  const json trace = read_json("trace.json");
  std::map<std::string, uint64_t> cycles;
  std::map<int, uint64_t> track_ends;
  uint64_t bytes_sent = 0;
  for (const json& event : trace["traceEvents"]) {
    if (event["ph"] != "X") continue;
    // Perfetto drops events of one track that overlap.
    EXPECT_GE(event["ts"], track_ends[event["tid"]]) << event;
    track_ends[event["tid"]] = event["ts"].get<uint64_t>() + event["dur"].get<uint64_t>();
    cycles[event["name"]] += event["dur"].get<uint64_t>();
    if (event["name"] == "send 'z'") bytes_sent += event["args"]["bytes"].get<uint64_t>();
  }
  EXPECT_EQ(cycles["mix"], total(stats, "busy_cycles") + total(stats, "stall_cycles"));
  EXPECT_EQ(bytes_sent, 32768u);
  EXPECT_EQ(cycles["'z'"], 32768u / 4);
  EXPECT_GT(cycles["wait for a record of 'x'"], 0u);
  EXPECT_GE(cycles["configure"], stats["setup_cycles"]);
}

TEST_F(Insight, OnlyTheSimulatorHasThem) {
  EXPECT_TRUE(
      contains(run_worker(kWorker, {"--profile", "--device", "interp"}).err, "only the simulator"));
}

/// Clicks the loop's line, and replaces the page by what it then finds.
constexpr char kProbe[] = R"(<script>
  const all = (selector) => [...document.querySelectorAll(selector)];
  all("li").find((line) => line.textContent.includes("a[i] - b[i]")).click();
  const found = {
    attacked: "attacked" in window, scripts: all("script").length, images: all("img").length,
    workers: all(".tile.used rect").length, routes: all(".route").length, memories: all(".memory").length,
    chosen: all(".listing").map((listing) => listing.querySelectorAll(".chosen").length),
    source: all(".listing:first-child li").map((line) => line.textContent),
    loops: document.getElementById("loops").textContent,
  };
  const hex = (letter) => letter.charCodeAt(0).toString(16).padStart(2, "0");
  document.body.textContent = `found:${[...JSON.stringify(found)].map(hex).join("")}:`;
</script>)";

TEST_F(Insight, ABrowserShowsTheReportAndRunsNoneOfTheSource) {
  const std::string hostile =
      R"(// </script><script>attacked = 1</script> <img src=x onerror="attacked = 1"> ' &lt; <!--)";
  const std::string name = "<img src=x onerror='attacked=1'><!--<script>\".cpp";
  const std::string source = scratch.write(name, hostile + "\n" + kWorker);
  const std::string report = scratch.path("report.html");
  ASSERT_EQ(run_heddle({"compile", source, source_path("examples/mix/mix.loom"), "-o",
                        scratch.path("mix.xdna"), "--report", report})
                .err,
            "");
  const std::string page = must(read_text_file(report));
  EXPECT_FALSE(contains(page, "://"));

  Words command = {"chromium",
                   "--headless",
                   "--disable-gpu",
                   "--disable-quic",
                   "--no-first-run",
                   "--disable-background-networking",
                   "--disable-component-update",
                   "--disable-sync",
                   "--user-data-dir=" + scratch.path("profile"),
                   "--dump-dom",
                   "file://" + scratch.write("probed.html", page + kProbe)};
  if (::geteuid() == 0)
    command.emplace_back("--no-sandbox");  // It will not start as root otherwise.
  const ProcessResult browser = run_process(command);
  const size_t start = browser.out.find("<body>found:");
  ASSERT_NE(start, std::string::npos) << browser.err;
  const json found =
      json::parse(*parse_hex(split(std::string_view(browser.out).substr(start), ':')[1]));

  EXPECT_EQ(found["attacked"], false);
  EXPECT_EQ(found["scripts"], 3);
  EXPECT_EQ(found["images"], 0);
  EXPECT_EQ(found["source"][0], source);
  EXPECT_EQ(found["source"][1], hostile);
  EXPECT_TRUE(contains(found["loops"].get<std::string>(), name));
  EXPECT_EQ(found["workers"], 4);
  EXPECT_EQ(found["memories"], 4);
  EXPECT_EQ(found["routes"], 12);
  ASSERT_EQ(found["chosen"].size(), 4u);
  EXPECT_EQ(found["chosen"][0], 1);
  for (const int column : {1, 2, 3}) EXPECT_GT(found["chosen"][column], 2);
}

}  // namespace
}  // namespace heddle::testing
