// What is refused on the way from a source to a run on Vulkan.
#ifdef HEDDLE_DEVICE_VULKAN

#include "common/process.h"
#include "common/testing.h"
#include "device/vulkan/features.h"
#include "loader/handles.h"
#include "machines.h"
#include "planner/pipeline_text.h"
#include "support/dispatch.h"
#include "support/file.h"

namespace heddle::testing {
namespace {

std::string module_of(std::string_view source) {
  return must(compile_for(program_of("f.cpp", source), "spirv"));
}

Result<OwnedImage> open(const std::string& bytes) {
  return create_owned<OwnedImage>(heddle_image_open, bytes.data(), bytes.size());
}

TEST(Spirv, RecursionIsRefusedAtItsCall) {
  const OwnedProgram program =
      program_of("f.cpp", "int f(int n) {\n  return n < 2 ? n : f(n - 1) + f(n - 2);\n}");
  const auto refused = compile_for(program, "spirv");
  EXPECT_TRUE(fails_with(refused, "f.cpp:2:"));
  EXPECT_TRUE(fails_with(refused, "recursive call of 'f'"));
}

TEST(Spirv, AMissingFeatureIsNamed) {
  const std::string module = module_of("void f(double* x) { x[0] *= x[1]; }");
  device::GpuFeatures features{.bufferDeviceAddress = true,
                               .shaderInt64 = true,
                               .shaderSignedZeroInfNanPreserveFloat64 = true};
  EXPECT_TRUE(fails_with(device::check_features(bytes_of(module), features, "Toy"),
                         "shaderFloat64, which Toy lacks"));
  features.shaderFloat64 = true;
  must(device::check_features(bytes_of(module), features, "Toy"));
}

TEST(Spirv, ARecordWithAWrongLengthIsReported) {
  PipelineText text;
  const auto group = text.group(2);
  text.write(
      text.stage(group, {text.scatter(group, {1}, 4, PipelineText::Layout::kSized)}, {1})[0]);
  const Call call{{Bytes(32, 0xff), Bytes(8)}};
  EXPECT_TRUE(fails_with(run_on("vulkan", program_of("p.loom", text.text()), "main", call),
                         "states a length that is not from 4 to 16"));
}

TEST(Spirv, AFailedAssertionIsReportedAtItsLine) {
  const OwnedProgram program =
      program_of("f.cpp", "#include <cassert>\nvoid f(int n) {\n  assert(n > 3);\n}");
  must(run_on("vulkan", program, "f", {{Bytes()}, {4}}));
  EXPECT_TRUE(fails_with(run_on("vulkan", program, "f", {{Bytes()}, {3}}), "f.cpp:3:"));
}

TEST(Spirv, EachLanePrintsInTurn) {
  const ScratchFolder scratch;
  const std::string worker = scratch.write("mix.cpp", R"(
    #include <cstdio>
    extern "C" void mix(const int*, const int*, int*) {
      static int calls;
      if (++calls == 8) printf("%s %d %.1f;", "call", calls, calls / 16.0);
    })");
  const std::string in = scratch.write("in", std::string(32768, 0));
  const ProcessResult result =
      run_heddle({"run", worker, source_path("examples/mix/mix.loom"), "--device", "vulkan", "--in",
                  in, "--in", in, "--inout", in});
  EXPECT_EQ(result.out, "call 8 0.5;call 8 0.5;call 8 0.5;call 8 0.5;") << result.err;
}

TEST(Spirv, AWildPointerIsAnErrorAndNoSignal) {
  const ScratchFolder scratch;
  const std::string image = scratch.write("f.spv", module_of("void f(long at) { *(int*)at = 1; }"));
  const ProcessResult result = run_heddle({"run", image, "--value", "16"});
  EXPECT_EQ(result.status, 1) << result.err;
}

TEST(DispatchImage, AnyDamageIsRefused) {
  const std::string module = module_of("int f(int x) { return x + 1; }");
  must(open(module));
  for (size_t at = 0; at < module.size(); ++at) {
    std::string damaged = module;
    damaged[at] ^= 2;
    EXPECT_FALSE(open(damaged).ok()) << at;
    EXPECT_FALSE(open(module.substr(0, at)).ok()) << at;
  }
}

TEST(DispatchImage, ALaterVersionIsRefusedWithBothNumbers) {
  std::string module = module_of("void f() {}");
  module[module.find(kDispatchExtension) + kDispatchExtension.size() + 1] = '7';
  EXPECT_TRUE(fails_with(open(module), "version 7, but this heddle reads up to version 1"));
}

TEST(DispatchImage, AnotherTargetsDeviceRefusesIt) {
  const ScratchFolder scratch;
  const std::string image = scratch.write("f.spv", module_of("void f() {}"));
  EXPECT_TRUE(contains(run_heddle({"run", image, "--device", "sim"}).err, "--target npu2"));
  EXPECT_TRUE(contains(run_heddle({"disasm", image}).err, "is for the target spirv"));
}

// `int f(int x) { return 3 * x + 1; }`
TEST(DispatchImage, Version1StillRuns) {
  const ProcessResult result =
      run_heddle({"run", source_path("tests/targets/version-1.spv"), "--value", "5"});
  EXPECT_EQ(result.out, "16\n") << result.err;
}

}  // namespace
}  // namespace heddle::testing

#endif
