// Prints the figures of docs/performance.md. scripts/bench-compile runs it.
//
//   heddle-bench-compile HEDDLE REPOSITORY SCRATCH-FOLDER SECTION
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <ctime>

#include "bench/large_sources.h"
#include "bench/race.h"
#include "compiler/handles.h"
#include "support/file.h"
#include "support/text.h"

namespace heddle::bench {
namespace {

constexpr unsigned kRounds = 9;
constexpr unsigned kScalingRounds = 3;
constexpr unsigned kResidentRounds = 51;
constexpr unsigned kScale = 10;
constexpr const char* kLlc = "llc-19";
constexpr const char* kClang = "clang++-19";

struct Kernel {
  const char* name;
  /// In the repository.
  std::vector<std::string> sources;
};

struct Backend {
  const char* target;
  /// What llc is given beside -O2.
  CommandLine peer_options;
};

/// For AMDGPU, llc wants each local in the private address space.
std::string with_private_locals(std::string_view llvm_ir) {
  std::string text;
  for (const std::string_view line : split(llvm_ir, '\n')) {
    const size_t at = line.find(" = alloca ");
    if (at == std::string_view::npos) {
      text.append(line).append("\n");
      continue;
    }
    text += fmt::format(
        "{0}.private{1}, addrspace(5)\n{0} = addrspacecast ptr addrspace(5) {0}.private to ptr\n",
        line.substr(0, at), line.substr(at));
  }
  return text;
}

class Bench {
 public:
  Bench(std::string heddle, const std::string& root, const std::string& scratch)
      : heddle_(std::move(heddle)), root_(root + "/"), scratch_(scratch + "/") {}

  Status whole_processes() const {
    const Cost idle = HEDDLE_TRY(race({{"true"}}, kRounds)).front();
    fmt::print("IR text to an image, whole process, in ms (`true` takes {:.2f})\n",
               idle.milliseconds);
    fmt::print("{:<10} {:<16} {:>8} {:>8} {:>7}\n", "target", "kernel", "heddle", "llc -O2",
               "ratio");
    std::vector<std::string> stems;
    for (const Kernel& kernel : kernels_) stems.push_back(HEDDLE_TRY(write_ir(kernel)));
    for (const Backend& backend : backends_) {
      if (!has_target(backend.target)) continue;
      double product = 1;
      for (size_t index = 0; index < kernels_.size(); ++index) {
        product *= HEDDLE_TRY(race_llc(backend, kernels_[index].name, stems[index]));
      }
      fmt::print("{:<10} {:<34} {:>7.1f}  (goal 8)\n", backend.target, "geometric mean",
                 std::pow(product, 1.0 / static_cast<double>(kernels_.size())));
    }
    fmt::print("As published for streaming i8, on a Ryzen AI Max+ 395: Loom 2.78, IRON 2,145\n");
    return {};
  }

  Status resident() const {
    fmt::print("Resident JIT, parsed source to image, in ms of processor time\n");
    for (const Backend& backend : backends_) {
      if (!has_target(backend.target)) continue;
      for (const Kernel& kernel : kernels_) {
        fmt::print("{:<10} {:<16} {:>8.3f}\n", backend.target, kernel.name,
                   HEDDLE_TRY(time_resident(kernel, backend.target)));
      }
    }
    fmt::print("As published for gate/up: Loom 1.8 for XDNA, 1.7 for AMDGPU (goal 0.5)\n");
    return {};
  }

  Status from_cxx() const {
    const Kernel& doom = kernels_.back();
    const CommandLine peer{
        kClang, "-std=c++20", "-O2", "-I" + root_ + "include", "-c", root_ + doom.sources[0],
        "-o",   out_};
    const auto costs = HEDDLE_TRY(race({compile(paths(doom), {"-o", out_}), peer}, kRounds));
    fmt::print("The Doom worker from C++: {:.1f} ms to an NPU image, {:.1f} ms in clang++ -O2 -c\n",
               costs[0].milliseconds, costs[1].milliseconds);
    return {};
  }

  Status scaling() const {
    fmt::print("Ten times the source (goal 12); npu2 stops at Low IR, since no tile holds these\n");
    fmt::print("{:<10} {:<16} {:>8} {:>8} {:>7} {:>7}\n", "target", "source", "ms", "ms x 10",
               "time", "memory");
    for (const Backend& backend : backends_) {
      if (!has_target(backend.target)) continue;
      const char* form = std::string_view(backend.target) == "npu2" ? "low" : "image";
      for (const Growth& growth : all_growths()) {
        std::vector<CommandLine> commands;
        for (const unsigned steps : {growth.steps, kScale * growth.steps}) {
          const std::string path = fmt::format("{}{}.loom", scratch_, steps);
          HEDDLE_TRY(write_file(path, bytes_of(write_source(growth, steps))));
          commands.push_back(
              compile({path}, {"--target", backend.target, "--emit", form, "-o", out_}));
        }
        const auto costs = HEDDLE_TRY(race(commands, kScalingRounds));
        if (costs[1].megabytes <= own_peak_megabytes()) {
          return Error("the benchmark's own memory hides that of the compiler");
        }
        fmt::print("{:<10} {:<16} {:>8.1f} {:>8.1f} {:>7.1f} {:>7.1f}\n", backend.target,
                   growth.name, costs[0].milliseconds, costs[1].milliseconds,
                   costs[1].milliseconds / costs[0].milliseconds,
                   costs[1].megabytes / costs[0].megabytes);
      }
    }
    return {};
  }

 private:
  std::vector<std::string> paths(const Kernel& kernel) const {
    std::vector<std::string> all;
    for (const std::string& source : kernel.sources) all.push_back(root_ + source);
    return all;
  }

  CommandLine compile(const std::vector<std::string>& sources, const CommandLine& options) const {
    CommandLine command{heddle_, "compile"};
    command.insert(command.end(), sources.begin(), sources.end());
    command.insert(command.end(), options.begin(), options.end());
    return command;
  }

  /// Writes the kernel as our IR and as LLVM's. Returns the path of both, without its ending.
  Result<std::string> write_ir(const Kernel& kernel) const {
    const std::string stem = fmt::format("{}kernel{}", scratch_, &kernel - kernels_.data());
    if (kernel.sources.size() == 1) {
      HEDDLE_TRY(write_file(stem + ".loom", HEDDLE_TRY(read_file(paths(kernel)[0]))));
    } else {
      HEDDLE_TRY(run_once(compile(paths(kernel), {"--emit", "high", "-o", stem + ".loom"})));
    }
    HEDDLE_TRY(run_once(compile({stem + ".loom"}, {"--target", "llvm", "-o", stem + ".ll"})));
    return stem;
  }

  /// Returns how many times faster we are.
  Result<double> race_llc(const Backend& backend, const char* name, const std::string& stem) const {
    std::string source = stem + ".ll";
    if (std::string_view(backend.target) == "amdgpu") {
      const std::string text = with_private_locals(HEDDLE_TRY(read_text_file(source)));
      source = stem + ".amdgpu.ll";
      HEDDLE_TRY(write_file(source, bytes_of(text)));
    }
    CommandLine peer{kLlc, "-O2", "-filetype=obj", source, "-o", out_ + ".o"};
    peer.insert(peer.end(), backend.peer_options.begin(), backend.peer_options.end());
    const CommandLine ours = compile({stem + ".loom"}, {"--target", backend.target, "-o", out_});
    const auto costs = HEDDLE_TRY(race({ours, peer}, kRounds));
    const double ratio = costs[1].milliseconds / costs[0].milliseconds;
    fmt::print("{:<10} {:<16} {:>8.2f} {:>8.1f} {:>7.1f}\n", backend.target, name,
               costs[0].milliseconds, costs[1].milliseconds, ratio);
    return ratio;
  }

  static Result<OwnedOptions> options_for(const char* target) {
    auto options = HEDDLE_TRY(create_owned<OwnedOptions>(heddle_options_create));
    HEDDLE_TRY(from_c_error(heddle_options_set(options.get(), "target", target)));
    return options;
  }

  static bool has_target(const char* target) {
    const auto program = create_owned<OwnedProgram>(heddle_program_create).take();
    const auto options = options_for(target).take();
    return create_owned<OwnedOutput>(heddle_run_passes, program.get(), options.get(), "").ok();
  }

  Result<double> time_resident(const Kernel& kernel, const char* target) const {
    const auto program = HEDDLE_TRY(create_owned<OwnedProgram>(heddle_program_create));
    for (const std::string& path : paths(kernel)) {
      HEDDLE_TRY(from_c_error(heddle_program_add_file(program.get(), path.c_str())));
    }
    const auto options = HEDDLE_TRY(options_for(target));
    std::vector<double> times;
    for (unsigned round = 0; round < kResidentRounds; ++round) {
      const std::clock_t start = std::clock();
      HEDDLE_TRY(create_owned<OwnedOutput>(heddle_compile, program.get(), options.get()));
      times.push_back(1e3 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
    }
    return median(std::move(times));
  }

  std::string heddle_;
  std::string root_;
  std::string scratch_;
  std::string out_ = scratch_ + "output";
  std::vector<Kernel> kernels_ = {
      {"streaming i8", {"examples/stream_i8/stream_i8.loom"}},
      {"bf16 gate/up", {"examples/gate_up/gate_up.loom"}},
      {"mix", {"examples/mix/mix.cpp", "examples/mix/mix.loom"}},
      {"i8 product", {"examples/matmul/matmul.cpp", "examples/matmul/matmul.loom"}},
      {"scalar Doom", {"apps/doom/worker/worker.cpp", "apps/doom/worker/pipeline.loom"}},
      {"Doom", {"apps/doom/worker/vector_worker.cpp", "apps/doom/worker/pipeline.loom"}},
  };
  std::vector<Backend> backends_ = {
      {"npu2", {"-mtriple=x86_64-linux-gnu"}},
      {"x86-64", {"-mtriple=x86_64-linux-gnu", "-mcpu=x86-64-v3"}},
      {"amdgpu", {"-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx1151"}},
  };
};

struct Section {
  std::string_view name;
  Status (Bench::*run)() const;
};

constexpr Section kSections[] = {{"process", &Bench::whole_processes},
                                 {"resident", &Bench::resident},
                                 {"c++", &Bench::from_cxx},
                                 {"scaling", &Bench::scaling}};

}  // namespace
}  // namespace heddle::bench

int main(int argc, char** argv) {
  using namespace heddle::bench;
  const Section* section = std::ranges::find(kSections, argc == 5 ? argv[4] : "", &Section::name);
  if (section == std::end(kSections)) {
    std::fputs("usage: scripts/bench-compile [process|resident|c++|scaling]\n", stderr);
    return 2;
  }
  const heddle::Status status = (Bench(argv[1], argv[2], argv[3]).*section->run)();
  std::puts(status.ok() ? "" : status.error().text().c_str());
  return status.ok() ? 0 : 1;
}
