// Every kernel must give the same bytes under the host's compiler, the interpreter, and the
// simulator at -O0 and -O2.

#include <dlfcn.h>

#include <random>

#include "common/process.h"
#include "common/testing.h"
#include "support/file.h"
#include "support/text.h"

namespace heddle::testing {
namespace {

/// A kernel reads up to kBufferBytes, writes up to as many, and works on about `count` items.
using HostKernel = void (*)(const void* in, void* out, int count);
constexpr size_t kBufferBytes = 2048;

class Kernel : public ::testing::TestWithParam<std::string> {
 protected:
  /// `program` is what `heddle run` takes before the arguments.
  void expect_host_results(const std::vector<std::string>& program) {
    const auto host =
        reinterpret_cast<HostKernel>(::dlsym(RTLD_DEFAULT, test_name_of(GetParam()).c_str()));
    ASSERT_NE(host, nullptr);
    for (const int count : {0, 1, 7, 61}) {
      std::mt19937 random(count);
      Bytes in(kBufferBytes);
      for (uint8_t& byte : in) byte = random();
      Bytes expected(kBufferBytes);
      host(in.data(), expected.data(), count);
      if (count > 1) {
        ASSERT_NE(expected, Bytes(kBufferBytes));
      }

      std::vector<std::string> command = {"run"};
      command.insert(command.end(), program.begin(), program.end());
      command.insert(command.end(), {"--in", scratch_.write("in", text_of(in)), "--out",
                                     fmt::format("{}:{}", scratch_.path("out"), kBufferBytes),
                                     "--value", std::to_string(count)});
      const ProcessResult result = run_heddle(command);
      ASSERT_EQ(result.status, 0) << result.err;
      ASSERT_EQ(to_hex(must(read_file(scratch_.path("out")))), to_hex(expected))
          << "count " << count;
    }
  }

  std::string compile(const std::string& source, const std::string& name, const std::string& level,
                      const std::string& form) {
    std::string output = scratch_.path(name);
    const ProcessResult result =
        run_heddle({"compile", source, level, "--emit", form, "-o", output});
    EXPECT_EQ(result.status, 0) << result.err;
    return output;
  }

 private:
  ScratchFolder scratch_;
};

TEST_P(Kernel, Interpreted) {
  expect_host_results({compile(GetParam(), "k.loom", "-O0", "high"), "--device", "interp"});
}

TEST_P(Kernel, SimulatedAtO0) {
  expect_host_results({compile(GetParam(), "k.xdna", "-O0", "image"), "--device", "sim"});
}

TEST_P(Kernel, SimulatedAtO2) {
  expect_host_results({compile(GetParam(), "k.xdna", "-O2", "image"), "--device", "sim"});
}

TEST_P(Kernel, SimulatedFromHighAndLowText) {
  const std::string high = compile(GetParam(), "high.loom", "-O2", "high");
  const std::string low = compile(high, "low.loom", "-O2", "low");
  expect_host_results({compile(low, "k.xdna", "-O2", "image"), "--device", "sim"});
}

INSTANTIATE_TEST_SUITE_P(All, Kernel,
                         ::testing::ValuesIn(list_folder(source_path("tests/kernels/sources"))),
                         [](const auto& test) { return test_name_of(test.param); });

}  // namespace
}  // namespace heddle::testing
