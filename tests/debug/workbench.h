// Runs sources with the `heddle` of this build.
#pragma once

#include <algorithm>

#include "common/process.h"
#include "common/testing.h"

namespace heddle::testing {

class Workbench : public ::testing::Test {
 protected:
  using Words = std::vector<std::string>;

  /// `function` of `source`, on the simulator unless `more` names a device.
  ProcessResult run_function(std::string_view source, const std::string& function,
                             const Words& more) const {
    return run({scratch.write("kernel.cpp", source), "--entry", function}, more);
  }

  /// The mix example, with `source` for its worker: four lanes of eight records of 256 integers.
  /// Both inputs count up from 0.
  ProcessResult run_worker(std::string_view source, const Words& more = {}) const {
    std::string numbers;
    for (int32_t i = 0; i < 8192; ++i) numbers.append(reinterpret_cast<const char*>(&i), sizeof i);
    const std::string input = scratch.write("in.bin", numbers);
    return run({scratch.write("kernel.cpp", source), source_path("examples/mix/mix.loom"), "--in",
                input, "--in", input, "--out", output(32768)},
               more);
  }

  std::string output(size_t bytes) const {
    return fmt::format("{}:{}", scratch.path("out.bin"), bytes);
  }

  /// Whether the run failed at that line of the kernel, with all of `parts` in its error.
  ::testing::AssertionResult fails_at(const ProcessResult& result, int line,
                                      std::initializer_list<std::string_view> parts) const {
    if (result.status != 1 ||
        !result.err.starts_with(fmt::format("{}:{}:", scratch.path("kernel.cpp"), line))) {
      return ::testing::AssertionFailure() << "status " << result.status << ":\n" << result.err;
    }
    for (const std::string_view part : parts) {
      if (auto found = contains(result.err, part); !found) return found;
    }
    return ::testing::AssertionSuccess();
  }

  ScratchFolder scratch;

 private:
  static ProcessResult run(Words words, const Words& more) {
    words.insert(words.begin(), "run");
    words.insert(words.end(), more.begin(), more.end());
    if (std::ranges::count(more, "--device") == 0) words.insert(words.end(), {"--device", "sim"});
    return run_heddle(words);
  }
};

}  // namespace heddle::testing
