// Times heddle's x86-64 code beside Clang's: the program behind scripts/bench-x86.
//
// Each subject is built three times as a shared library. The three take turns on the same input and
// must give the same output; each is charged its quickest turn, in this thread's processor time.
#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <ctime>
#include <filesystem>
#include <random>
#include <tuple>

#include "bench/race.h"
#include "files/capture.h"
#include "render/renderer.h"
#include "support/file.h"

namespace heddle::bench {
namespace {

using Arguments = std::array<uint64_t, 5>;
/// In the C convention a function ignores further words.
using Function = void (*)(uint64_t, uint64_t, uint64_t, uint64_t, uint64_t);

constexpr size_t kBufferBytes = 1 << 15;
constexpr int kTurns = 15;
constexpr double kTurnMicroseconds = 1000;

struct alignas(64) Buffer {
  uint8_t bytes[kBufferBytes];
};

uint64_t word(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

struct Subject {
  std::string function;
  std::string source;
  std::vector<Arguments> calls;
  /// Tells it from another subject with the same function.
  std::string remark;
};

/// Keeps the records that it is given, and draws nothing.
class Collector final : public doom::Crew {
 public:
  Collector(std::vector<Bytes>& records, std::vector<Arguments>& calls, uint64_t strip)
      : crew_(doom::make_host_crew(doom::kMaxWorkers)),
        records_(records),
        calls_(calls),
        strip_(strip) {}

  const doom::CrewInfo& info() const override { return crew_->info(); }
  doom::RoundBuffers buffers(uint32_t slot) override { return crew_->buffers(slot); }
  Status submit(uint32_t /*slot*/) override { return {}; }

  Status wait(uint32_t slot, doom::DeviceCosts& /*costs*/) override {
    const doom::RoundShape& shape = info().shape;
    const auto keep = [&](const uint8_t* record) {
      return word(records_.emplace_back(record, record + load_bytes<uint32_t>(record)).data());
    };
    for (size_t turn = 0; turn < shape.turns; ++turn) {
      const uint64_t tables = keep(buffers(slot).tables + turn * doom::kTablesRecordBytes);
      for (uint32_t worker = 0; worker < shape.workers; ++worker) {
        const size_t record = shape.record_of(turn * shape.workers + worker);
        calls_.push_back(
            {tables, keep(buffers(slot).jobs + record * doom::kJobRecordBytes), strip_});
      }
    }
    return {};
  }

 private:
  std::unique_ptr<doom::Crew> crew_;
  std::vector<Bytes>& records_;
  std::vector<Arguments>& calls_;
  uint64_t strip_;
};

double microseconds_now() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return 1e6 * static_cast<double>(now.tv_sec) + 1e-3 * static_cast<double>(now.tv_nsec);
}

/// Of our time against each of Clang's.
class Mean {
 public:
  void add(const std::array<double, 3>& times) {
    for (size_t i = 0; i < 2; ++i) logarithms_[i] += std::log(times[0] / times[i + 1]);
    ++count_;
  }

  void print(std::string_view label) const {
    fmt::print("{:<46} {:>7.2f} {:>20.2f}\n", label, std::exp(logarithms_[0] / count_),
               std::exp(logarithms_[1] / count_));
  }

 private:
  double logarithms_[2] = {};
  double count_ = 0;
};

class Benchmark {
 public:
  Benchmark(std::string heddle, std::string root, std::string work)
      : heddle_(std::move(heddle)), root_(std::move(root)), work_(std::move(work)) {
    std::mt19937 random(1);
    for (Buffer& buffer : buffers_) {
      for (uint8_t& byte : buffer.bytes) byte = random();
    }
    // As bf16, each is then between 1/32 and 1/8 in size.
    for (size_t i = 1; i < kBufferBytes; i += 2) {
      buffers_[kFloats].bytes[i] = (buffers_[kFloats].bytes[i] & 0x80) | 0x3d;
    }
  }

  Status run_examples() {
    const uint64_t a = address(kFirst);
    const uint64_t b = address(kSecond);
    const uint64_t floats = address(kFloats);
    const uint64_t out = address(kOut);
    const Subject doom = HEDDLE_TRY(doom_subject());
    return run({doom,
                {doom.function, "apps/doom/worker/vector_worker.cpp", doom.calls, " (vector)"},
                {"mix", "examples/mix/mix.cpp", {{a, b, out}}},
                {"grey", "examples/edges/edges.cpp", {{a, out}}},
                {"blur", "examples/edges/edges.cpp", {{a, out}}},
                {"sobel", "examples/edges/edges.cpp", {{a, 100, out}}},
                {"fir", "examples/fir/fir.cpp", {{a, b, 15, out}}},
                {"first_half", "examples/matmul/matmul.cpp", {{a, b, 8, out}}},
                {"stream_i8", "examples/stream_i8/stream_i8.loom", {{a, b, out}}},
                {"gate_up", "examples/gate_up/gate_up.loom", {{floats, floats, floats, out}}}});
  }

  Status run_test_kernels() {
    std::vector<Subject> subjects;
    for (const auto& entry :
         std::filesystem::directory_iterator(root_ + "/tests/kernels/sources")) {
      const std::string name = entry.path().stem();
      subjects.push_back({name,
                          fmt::format("tests/kernels/sources/{}.cpp", name),
                          {{address(kFirst), address(kOut), 61}}});
    }
    std::ranges::sort(subjects, {}, &Subject::function);
    return run(subjects);
  }

 private:
  enum Role : uint8_t { kFirst, kSecond, kFloats, kOut, kRoles };

  uint64_t address(Role role) const { return word(buffers_[role].bytes); }

  /// Every twentieth view of the capture.
  Result<Subject> doom_subject() {
    Subject subject{"draw_strip", "apps/doom/worker/worker.cpp"};
    const std::string path = work_ + "/views";
    auto reader = HEDDLE_TRY(doom::CaptureReader::open(HEDDLE_TRY(read_file(path)), path));
    doom::Renderer renderer(std::make_unique<Collector>(records_, subject.calls, address(kOut)));
    for (size_t number = 0; !reader.at_end(); ++number) {
      doom::CapturedView captured = HEDDLE_TRY(reader.next());
      if (number % 20 == 0) HEDDLE_TRY(renderer.draw(captured.view, captured.before.data()));
    }
    return subject;
  }

  /// Ours, then Clang's for any processor and for AVX2. Clang gets IR by way of our LLVM target.
  Result<std::array<Function, 3>> build(const Subject& subject) {
    std::string source = root_ + "/" + subject.source;
    const std::string stem = work_ + "/" + subject.function + subject.remark;
    const auto compile = [&](const char* target, const std::string& output) {
      CommandLine command = {heddle_, "compile", source, "--target", target, "-o", output};
      if (subject.function == "gate_up") command.insert(command.end(), {"--config", "outputs=64"});
      return run_once(command);
    };
    HEDDLE_TRY(compile("x86-64", stem + ".o"));
    if (source.ends_with(".loom")) {
      HEDDLE_TRY(compile("llvm", stem + ".ll"));
      source = stem + ".ll";
    }
    std::array<Function, 3> functions{};
    for (size_t i = 0; i < functions.size(); ++i) {
      const std::string library = fmt::format("{}.{}.so", stem, i);
      HEDDLE_TRY(
          run_once({"clang++-19", "-std=c++20", "-O2", "-w", "-ffp-contract=off", "-fPIC",
                    "-shared", i == 2 ? "-march=x86-64-v3" : "-march=x86-64",
                    "-I" + root_ + "/include", i == 0 ? stem + ".o" : source, "-o", library}));
      void* const loaded = dlopen(library.c_str(), RTLD_NOW);
      functions[i] =
          reinterpret_cast<Function>(loaded ? dlsym(loaded, subject.function.c_str()) : nullptr);
      if (!functions[i]) return Error("{}", dlerror());
    }
    return functions;
  }

  static double time(Function function, const Subject& subject, int repeats) {
    const double start = microseconds_now();
    for (int i = 0; i < repeats; ++i) {
      for (const Arguments& call : subject.calls) std::apply(function, call);
    }
    return (microseconds_now() - start) / repeats;
  }

  size_t hash_outputs(Function function, const Subject& subject) {
    size_t hash = 0;
    for (const Arguments& call : subject.calls) {
      buffers_[kOut] = {};
      std::apply(function, call);
      hash = 31 * hash + std::hash<std::string_view>()(text_of(buffers_[kOut].bytes));
    }
    return hash;
  }

  Status run(const std::vector<Subject>& subjects) {
    fmt::print("{:<20} {:>12} {:>12} {:>7} {:>12} {:>7}\n", "microseconds", "heddle", "clang++ -O2",
               "ratio", "with AVX2", "ratio");
    Mean all;
    Mean plain;
    for (const Subject& subject : subjects) {
      const auto functions = HEDDLE_TRY(build(subject));
      if (hash_outputs(functions[0], subject) != hash_outputs(functions[1], subject)) {
        return Error("heddle and Clang disagree on {}", subject.function);
      }
      std::array<double, 3> best{};
      for (int turn = 0; turn < kTurns; ++turn) {
        for (size_t i = 0; i < best.size(); ++i) {
          if (turn == 0) best[i] = time(functions[i], subject, 2);
          const int repeats = 1 + static_cast<int>(kTurnMicroseconds / best[i]);
          best[i] = std::min(best[i], time(functions[i], subject, repeats));
        }
      }
      fmt::print("{:<20} {:>12.3f} {:>12.3f} {:>7.2f} {:>12.3f} {:>7.2f}\n",
                 subject.function + subject.remark, best[0], best[1], best[0] / best[1], best[2],
                 best[0] / best[2]);
      all.add(best);
      // For Clang, the vector operations of npu.h are plain loops, which flatters us.
      const std::string text = HEDDLE_TRY(read_text_file(root_ + "/" + subject.source));
      if (subject.source.ends_with(".cpp") && subject.remark.empty() &&
          text.find("npu.h") == std::string::npos)
        plain.add(best);
    }
    all.print("geometric mean");
    plain.print("of those in plain C++, without npu.h");
    return {};
  }

  const std::string heddle_;
  const std::string root_;
  const std::string work_;
  std::vector<Buffer> buffers_ = std::vector<Buffer>(kRoles);
  std::vector<Bytes> records_;
};

Status run(const std::vector<std::string>& words) {
  if (words.size() != 4 || (words[3] != "examples" && words[3] != "tests")) {
    return Error("usage: heddle-bench-x86 HEDDLE ROOT WORK examples|tests");
  }
  Benchmark benchmark(words[0], words[1], words[2]);
  return words[3] == "examples" ? benchmark.run_examples() : benchmark.run_test_kernels();
}

}  // namespace
}  // namespace heddle::bench

int main(int argc, char** argv) {
  const heddle::Status status = heddle::bench::run({argv + 1, argv + argc});
  if (status.ok()) return 0;
  fmt::print(stderr, "{}\n", status.error().text());
  return 1;
}
