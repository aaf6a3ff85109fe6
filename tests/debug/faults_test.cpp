// Wrong programs, and what `heddle run` says of them. docs/debugging.md has more.

#include <csignal>
#include <ctime>
#include <thread>

#include "device/stand_in/preload.h"
#include "support/file.h"
#include "support/log.h"
#include "workbench.h"

namespace heddle::testing {
namespace {

using Faults = Workbench;

constexpr char kFunctions[] = R"(int table[4] = {1, 2, 3, 4}, after[4];
[[gnu::noinline]] static void put(int* to, int at) { to[at] = at; }
extern "C" {
void fill(char* out, int n) { for (int i = 0; i < n; ++i) out[i] = 1; }
int global(int n) { after[n & 3] = 1; return table[n] + after[0]; }
int local(int n) {
  int first[8] = {}, second[8] = {};
  put(first, n);
  return first[n & 7] + second[n & 7];
}
int through_memory(int n) { int* volatile p = nullptr; return p[n]; }
int deep(int n) { volatile int mine = n; return n ? deep(n - 1) + mine : 0; }
void copy_unset(int* out, int n) { int some[16]; some[n] = 1; *out = some[n + 1]; }
int endless(int n) { volatile int x = n; while (x) {} return 0; }
})";

TEST_F(Faults, AnAccessJustOutsideItsBufferIsNamedAndOneJustInsideIsNot) {
  for (const char* level : {"-O0", "-O2"}) {
    const auto run = [&](const char* function, Words more) {
      more.emplace_back(level);
      return run_function(kFunctions, function, more);
    };
    EXPECT_EQ(run("fill", {"--out", output(5), "--value", "5"}).err, "");
    EXPECT_TRUE(fails_at(run("fill", {"--out", output(5), "--value", "6"}), 4,
                         {"out-of-bounds store", "tile (1,3)", "offset 5 of the argument 'out'"}));
    EXPECT_EQ(run("global", {"--value", "3"}).out, "4\n");
    EXPECT_TRUE(fails_at(run("global", {"--value", "4"}), 5, {"load", "16 of the global 'table'"}));
    EXPECT_EQ(run("local", {"--value", "7"}).out, "7\n");
    EXPECT_TRUE(fails_at(run("local", {"--value=-1"}), 2,
                         {"offset -4 of the local 'first'", ":8:3: note: called from here"}));
  }
  EXPECT_TRUE(fails_at(run_function(kFunctions, "through_memory", {"--value", "1"}), 11, {"null"}));
  EXPECT_EQ(
      run_function(kFunctions, "fill", {"--out", output(5), "--value", "6", "--no-checks"}).status,
      0);
}

TEST_F(Faults, AnUnalignedVectorMayTouchButNotChangeWhatFollowsItsBuffer) {
  constexpr char kSource[] = R"(typedef char Bytes __attribute__((vector_size(64), aligned(1)));
    extern "C" void f(char* out, int at) { *(Bytes*)(out + at) = Bytes{} + 1; })";
  for (const char* at : {"0", "1", "36"}) {
    EXPECT_EQ(run_function(kSource, "f", {"--out", output(100), "--value", at}).err, "");
  }
  EXPECT_TRUE(fails_at(run_function(kSource, "f", {"--out", output(100), "--value", "37"}), 2,
                       {"store", "offset 100 of the argument 'out'"}));
}

TEST_F(Faults, AWorkerMayNotReachTheNextSlotOfItsFlow) {
  constexpr char kWorker[] = R"(extern "C" void mix(const int* a, const int*, int* out) {
    for (int i = 0; i < 256; ++i) out[i] = i;
    if (a[0] == 2 * 2048) out[a[0] / 16] = 0;
  })";
  EXPECT_TRUE(fails_at(run_worker(kWorker), 3,
                       {"lane 2 of 'mix' on tile (", "offset 1024 of 'out' (a record of 'z')"}));
}

TEST_F(Faults, AFaultInTheLibraryIsShownAtTheLineThatCalledIt) {
  constexpr char kSource[] = R"(#include <algorithm>
    #include <array>
    extern "C" void f(int* out, int n) {
      std::fill(out, out + n, n);
      *out = std::array{1, 2}.at(n);
    })";
  for (const Words& more : {Words{"-O0"}, {"-O2"}, {"--device", "interp"}}) {
    Words words = {"--out", output(8), "--value", "3"};
    words.insert(words.end(), more.begin(), more.end());
    EXPECT_TRUE(fails_at(run_function(kSource, "f", words), 4, {"'out'"}));
    words[3] = "2";
    EXPECT_TRUE(fails_at(run_function(kSource, "f", words), 5, {"out_of_range"}));
  }
}

TEST_F(Faults, AStackOverflowIsFoundAtItsLimit) {
  EXPECT_EQ(run_function(kFunctions, "deep", {"--value", "10", "--stack-bytes", "2048"}).out,
            "55\n");
  EXPECT_TRUE(
      fails_at(run_function(kFunctions, "deep", {"--value", "100", "--stack-bytes", "2048"}), 12,
               {"stack overflow", "the stack has 2048", "times over"}));
}

TEST_F(Faults, GarbageIsTracedBackFromAnOutput) {
  EXPECT_TRUE(fails_at(run_function(kFunctions, "copy_unset", {"--out", output(4), "--value", "2"}),
                       13, {"unset memory", "byte 12 of the local 'some'", "the argument 'out'"}));
  EXPECT_TRUE(fails_at(run_worker(R"(extern "C" void mix(const int*, const int*, int* out) {
                                       #pragma clang loop vectorize(disable)
                                       for (int i = 0; i < 255; ++i) out[i] = i; })"),
                       1, {"unset output", "byte 1020 of 'out'"}));
  // The last vector of this loop writes the unset bytes back as they were.
  const ProcessResult merged = run_worker(R"(extern "C" void mix(const int*, const int*, int* out) {
                                               for (int i = 0; i < 255; ++i) out[i] = i; })");
  EXPECT_TRUE(contains(merged.err, "unset output") && contains(merged.err, "byte 1020 of"))
      << merged.err;
}

TEST_F(Faults, WhatAnEarlierRecordLeftInASlotIsNoOutput) {
  constexpr char kWorker[] = R"(extern "C" void mix(const int* a, const int*, int* out) {
    for (int i = 0; i < (a[0] % 2048 < 1024 ? 256 : 128); ++i) out[i] = i;
  })";
  EXPECT_TRUE(fails_at(run_worker(kWorker), 1, {"unset output", "byte 512 of 'out'"}));
}

TEST_F(Faults, AVectorLoopThatReadsOneTooFarIsOutOfBounds) {
  constexpr char kWorker[] = R"(extern "C" void mix(const int* a, const int*, int* out) {
    for (int i = 0; i < 256; ++i) out[i] = a[i] + a[i + 1];
  })";
  EXPECT_TRUE(fails_at(run_worker(kWorker), 2, {"out-of-bounds load", "just after 'a'"}));
}

TEST_F(Faults, AnEndlessRunShowsTheLineOfEachTile) {
  constexpr char kWorker[] = R"(extern "C" void mix(const volatile int* a, const int*, int* out) {
    for (int i = 0; i < 256; ++i) out[i] = i;
    while (a[0] >= 4096) {}
  })";
  const ProcessResult result = run_worker(kWorker, {"--max-cycles", "100000"});
  EXPECT_TRUE(fails_at(result, 3,
                       {"limit of 100000 cycles", "lane 2 of", "lane 3 of", "is running",
                        "lane 0 of", "has stopped"}));
  EXPECT_TRUE(fails_at(run_worker(kWorker, {"--max-cycles", "100000", "--device", "interp"}), 3,
                       {"100000 steps", "lane 2 of 'mix'"}));
}

TEST_F(Faults, AWorkerThatStopsEarlyEndsTheChainOfADeadlock) {
  constexpr char kWorker[] = R"(extern "C" void mix(const int* a, const int*, int* out) {
    for (int i = 0; i < 256; ++i) out[i] = i;
    if (a[0] == 2048) __builtin_unreachable();
  })";
  EXPECT_TRUE(fails_at(run_worker(kWorker, {"-O0"}), 3,
                       {"deadlock: the host waits for lane 1 of 'mix', which has stopped",
                        "the DMA that sends 'z'"}));
}

/// Whether the process has used so much time that its compiler must be done.
bool has_run_for_long(int process) {
  clockid_t clock;
  timespec used{};
  return ::clock_getcpuclockid(process, &clock) != 0 || ::clock_gettime(clock, &used) != 0 ||
         used.tv_sec >= 1;
}

TEST_F(Faults, CtrlCEndsARunWithItsLineAndNoSignal) {
  const std::string source = scratch.write("kernel.cpp", kFunctions);
  for (const char* device : {"sim", "interp"}) {
    const std::string err = scratch.write("err", "");
    const int process =
        start_process({build_path("bin/heddle"), "run", source, "--entry", "endless", "--value",
                       "1", "--device", device, "--max-cycles", "1000000000000"},
                      err, err);
    while (!has_run_for_long(process) && must(read_text_file(err)).empty()) {
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    ::kill(process, SIGINT);
    const int status = wait_for_process(process);
    EXPECT_TRUE(fails_at({status, "", must(read_text_file(err))}, 14, {"interrupted"}));
  }
}

using Printing = Workbench;

TEST_F(Printing, AFunctionPrintsWhatTheHostWould) {
  constexpr char kSource[] = R"(#include <cstdio>
    extern "C" void f(int n) {
      char word[3] = {'a', char('a' + n), 'c'};
      for (int i = 0; i < n; ++i) std::printf("%d %5u|%-4x|%c %.*s\n", -i, i, 250 + i, 'p' + i, 3 - i, word);
      printf("%f %.2e %lld %zu%% %s\n", n * 0.25f, -1e10 * n, -1LL << (30 + n), sizeof word, n ? "yes" : "");
      puts("100%");
      putchar('!');
      fprintf(stderr, n > 1 ? "many\n" : "few\n");
    })";
  const std::string program = scratch.path("host");
  ASSERT_EQ(run_process({"c++", "-w", "-o", program,
                         scratch.write("host.cpp", std::string(kSource) + "int main() { f(3); }")})
                .err,
            "");
  const ProcessResult host = run_process({program});
  for (const Words& more :
       {Words{"--value", "3"}, {"--value", "3", "-O0"}, {"--value", "3", "--device", "interp"}}) {
    const ProcessResult result = run_function(kSource, "f", more);
    EXPECT_EQ(result.out, host.out + host.err) << result.err;
  }
}

constexpr char kTalkingWorker[] = R"(#include <cassert>
  extern "C" int printf(const char*, ...);
  [[gnu::noinline]] static int checked(int x) { assert(x % LIMIT != LIMIT - 256); return x; }
  extern "C" void mix(const int* a, const int* b, int* out) {
    printf("%d\n", checked(a[0]));
    for (int i = 0; i < 256; ++i) out[i] = a[i] + b[i];
  })";

TEST_F(Printing, WorkersPrintLaneByLane) {
  std::string expected;
  for (int first = 0; first < 8192; first += 256) expected += fmt::format("{}\n", first);
  for (const char* device : {"sim", "interp"}) {
    EXPECT_EQ(run_worker(kTalkingWorker, {"-DLIMIT=10000", "--device", device}).out, expected);
    EXPECT_EQ(load_bytes<int32_t>(&must(read_file(scratch.path("out.bin")))[32764]), 2 * 8191);
  }
}

TEST_F(Printing, AFailedAssertionKeepsWhatCameBeforeAndWritesNoOutput) {
  for (const char* device : {"sim", "interp"}) {
    const ProcessResult result = run_worker(kTalkingWorker, {"-DLIMIT=8192", "--device", device});
    EXPECT_TRUE(
        fails_at(result, 3, {"assertion failed: x % LIMIT != LIMIT - 256", "lane 3 of 'mix'"}));
    EXPECT_TRUE(result.out.ends_with("7424\n7680\n")) << result.out;
    EXPECT_FALSE(read_file(scratch.path("out.bin")).ok());
  }
  EXPECT_TRUE(
      fails_at(run_function(R"(extern "C" int f(int n) { if (n) __builtin_abort(); return 1; })",
                            "f", {"--value", "1"}),
               1, {"abort()"}));
}

TEST_F(Printing, TheLogComesHomeThroughTheDriver) {
  const ProcessResult result = run_on_stand_in(
      "heddle",
      {"run", "--device", "npu", "--value", "3", scratch.write("kernel.cpp", R"(#include <cassert>
                   extern "C" void f(int n) { __builtin_printf("n is %d", n); assert(n == 2); })")});
  EXPECT_EQ(result.out, "n is 3");
  EXPECT_TRUE(fails_at(result, 2, {"assertion failed: n == 2", " 0 violations, 0 leaks"}));
}

TEST_F(Printing, LowIrKeepsItsLog) {
  const std::string low = scratch.path("low.loom");
  run_heddle(
      {"compile", "--emit", "low", "-o", low,
       scratch.write("kernel.cpp", R"(extern "C" void f(int n) { __builtin_printf("%d!", n); })")});
  EXPECT_EQ(run_heddle({"run", low, "--device", "sim", "--value", "3"}).out, "3!");
}

TEST_F(Printing, AFullLogSaysHowMuchWasLost) {
  const ProcessResult result = run_worker(kTalkingWorker, {"-DLIMIT=10000", "--log-bytes", "16"});
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(result.out, "0\n256\n2048\n2304\n4096\n4352\n6144\n6400\n");
  EXPECT_TRUE(contains(result.err, "24 calls of printf"));
}

TEST_F(Printing, WhatCannotBePrintedIsRefusedAtItsLine) {
  for (const auto& [call, cause] : {std::pair("printf(text)", "must be a constant"),
                                    {"printf(\"%n\", text)", "'%n'"},
                                    {"printf(\"%d %d\", 1)", "takes 2 argument(s), but has 1"},
                                    {"printf(\"%f\", 1)", "wants a floating-point number"}}) {
    const std::string source = fmt::format(
        "extern \"C\" int printf(const char*, ...);\nextern \"C\" void f(char* text) {{ {}; }}",
        call);
    EXPECT_TRUE(fails_at(run_function(source, "f", {"--out", output(4)}), 2, {cause}));
  }
}

TEST(Log, AnyDamageGivesAnErrorOrText) {
  Bytes log(sizeof(LogHeader));
  const uint32_t message = append_log_message(log, {"a.cpp", 1, 2}, "%s=%d");
  const auto first = static_cast<uint32_t>(log.size());
  for (const uint32_t word : {message, uint32_t{'x'}, 7U}) append_bytes(log, word);
  store_bytes(log.data(), LogHeader{first, static_cast<uint32_t>(log.size())});
  EXPECT_EQ(must(read_log(log)).text, "x=7");
  size_t refused = 0;
  for (size_t bit = 0; bit < 8 * log.size(); ++bit) {
    Bytes damaged = log;
    damaged[bit / 8] ^= 1 << bit % 8;
    refused += !read_log(damaged).ok();
    EXPECT_FALSE(read_log(ByteSpan(log).first(bit / 8)).ok());
  }
  EXPECT_GT(refused, 100u);
}

}  // namespace
}  // namespace heddle::testing
