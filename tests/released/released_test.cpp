// What version 0.1 accepted and printed, which every later one must too. The samples and the lists
// here never change; a release adds its own.

#include <nlohmann/json.hpp>

#include "common/process.h"
#include "common/testing.h"
#include "support/text.h"

namespace heddle::testing {
namespace {

std::string sample(const std::string& name) { return source_path("tests/released/" + name); }

/// What heddle prints for `arguments` followed by the words of `more`.
std::string output_of(std::vector<std::string> arguments, std::string_view more) {
  for (const std::string_view word : split(more, ' ')) arguments.emplace_back(word);
  const ProcessResult result = run_heddle(arguments);
  EXPECT_EQ(result.status, 0) << result.err;
  return result.out;
}

/// `place` is a JSON pointer to an object.
void expect_keys(const std::string& text, const std::string& place, std::string_view keys) {
  const nlohmann::json object = nlohmann::json::parse(text).at(nlohmann::json::json_pointer(place));
  for (const std::string_view key : split(keys, ' ')) {
    EXPECT_TRUE(object.contains(std::string(key))) << place << "/" << key;
  }
}

TEST(Released, EveryFormOfTheIrParsesAndRuns) {
  for (const std::string device : {"interp", "sim"}) {
    EXPECT_EQ(output_of({"run", sample("every_form-0.1.loom"), "--device", device},
                        "--entry blocks --value 0 --value 21"),
              "42\n");
  }
}

TEST(Released, LowIrRuns) {
  EXPECT_EQ(output_of({"run", sample("low-0.1.loom")},
                      "--device sim --entry blend --value 2 --value 3 --value 4"),
            "10\n");
}

TEST(Released, LowIrWithALaterPlanIsRefusedWithBothNumbers) {
  std::string text = output_of({"compile", sample("every_form-0.1.loom")},
                               "--entry blocks --target amdgpu --emit low -o -");
  constexpr std::string_view kPlanStart = "bytes(\"01000000";
  // A later version may lay out the rest in any way.
  text.replace(text.find(kPlanStart), kPlanStart.size(), "bytes(\"07000000ffffffff");
  const ScratchFolder scratch;
  const ProcessResult result = run_heddle({"compile", scratch.write("later.loom", text), "--target",
                                           "amdgpu", "-o", scratch.path("later.hsaco")});
  EXPECT_TRUE(contains(result.err, "version 7, but this heddle reads up to version 1"));
}

TEST(Released, CommandsKeepTheirFlags) {
  constexpr std::pair<std::string_view, std::string_view> kFlags[] = {
      {"compile", "-I -D -O --config --entry --locations --emit --report --target -o,--output"},
      {"run",
       "-I -D -O --config --entry --in --inout --out --value --device --max-cycles --sim-threads "
       "--stats"},
      {"opt", "-I -D --config --locations --passes -o,--output"},
      {"inspect", "--extract --json --transaction"},
      {"asm", "-o,--output"},
      {"disasm", "--raw"},
      {"sim core", "--lock --max-cycles --peek --poke --print --set --stream"},
      {"sim array", "--in --inout --out --max-cycles --stats"},
      {"devices", "-h,--help"},
      {"doctor", "--device --selftest -o,--output"}};
  for (const auto& [command, flags] : kFlags) {
    const std::string help = output_of({}, fmt::format("{} --help", command));
    for (const std::string_view flag : split(flags, ' ')) {
      EXPECT_TRUE(contains(help, fmt::format("\n  {} ", flag)));
    }
  }
}

TEST(Released, ThePlanAndTheStatisticsKeepTheirKeys) {
  const ScratchFolder scratch;
  const std::string image = scratch.path("mix.xdna");
  output_of(
      {"compile", sample("pipeline-0.1.loom"), source_path("examples/mix/mix.cpp"), "-o", image},
      "-O2");

  const std::string plan = output_of({"inspect", image}, "--json");
  expect_keys(plan, "", "entry columns transaction_bytes results");
  expect_keys(plan, "/parameters/0", "name kind type read written bytes");
  expect_keys(plan, "/flows/0", "name lanes records record_bytes");
  expect_keys(plan, "/workers/0", "column row lane group program program_bytes data_bytes spills");
  expect_keys(plan, "/workers/0/memory/0", "name address bytes slots");
  expect_keys(plan, "/memory_tiles/0", "column row data_bytes memory");
  expect_keys(plan, "/routes/0", "name kind from to links");
  expect_keys(plan, "/routes/0/from", "column row channel");
  expect_keys(plan, "/programs/0",
              "name program_bytes static_bytes stack_bytes bundles spills instruction_mix");
  expect_keys(plan, "/programs/0/loops/0",
              "function location address hardware_loop instructions initiation_interval "
              "lower_bound stages limit");

  const std::string zeros = scratch.write("zeros.bin", std::string(65536, '\0'));
  const std::string stats =
      output_of({"run", image, "--in", zeros, "--in", zeros, "--out", scratch.path("out:65536")},
                "--device sim --stats -");
  expect_keys(stats, "",
              "device modelled wall_nanoseconds transaction_bytes input_bytes output_bytes cycles "
              "setup_cycles");
  expect_keys(stats, "/tiles/0", "column row busy_cycles wait_cycles stall_cycles");
}

}  // namespace
}  // namespace heddle::testing
