// The ladder's verdicts, and `heddle devices` and `heddle doctor` as a user runs them.
#include "common/testing.h"
#include "device/handles.h"
#include "device/stand_in/preload.h"
#include "selftest/ladder.h"
#include "support/file.h"

namespace heddle::testing {
namespace {

using selftest::Words;

std::string climb(const std::vector<selftest::Rung>& rungs, heddle_device* device) {
  std::string text;
  must(selftest::climb(device, rungs, [&](const selftest::RungResult& result) {
    text += result.text();
    return Status();
  }));
  return text;
}

TEST(Ladder, SaysWhoIsWrongAndStopsOnlyAtAFoundation) {
  const auto device = must(create_owned<OwnedDevice>(heddle_device_open, "sim", nullptr));
  const auto differs = [&](heddle_device* on) { return Words{1, on == device.get() ? 3U : 2U}; };
  const auto constant = [](heddle_device*) { return Words{1, 2}; };
  const auto fails = [](heddle_device*) -> Result<Words> { return Error("stuck"); };
  EXPECT_EQ(climb({{"a", "holds", constant, {1, 2}},
                   {"b", "differs", differs, {1, 2}},
                   {"c", "is short", constant, {1, 2, 3}},
                   {"d", "fails", fails, {1}, true},
                   {"e", "is not tried", constant, {1, 2}}},
                  device.get()),
            "pass  a                    holds\n"
            "FAIL  b                    differs\n"
            "      the device got 1 of 2 words wrong\n"
            "        word 1: 0x00000003, expected 0x00000002\n"
            "FAIL  c                    is short\n"
            "      the device gave 2 words, not 3\n"
            "      the simulator gave 2 words, not 3\n"
            "FAIL  d                    fails\n"
            "      on the device: error: stuck\n"
            "      on the simulator: error: stuck\n"
            "skip  e                    is not tried\n");
}

std::string all_passed_on(std::string_view device) {
  return fmt::format("{0} of {0} rungs passed on {1}", selftest::all_rungs().size(), device);
}

TEST(Doctor, SelftestPassesOnTheSimulator) {
  const ScratchFolder scratch;
  const std::string report = scratch.path("report.txt");
  const ProcessResult run = run_heddle({"doctor", "--selftest", "--device", "sim", "-o", report});
  EXPECT_EQ(run.status, 0) << run.out << run.err;
  EXPECT_TRUE(contains(run.out, all_passed_on("sim, which says nothing about silicon")));
  EXPECT_EQ(run.out, must(read_text_file(report)) + "The report is in " + report + ".\n");
}

TEST(Doctor, SelftestPassesThroughTheStandIn) {
  const ProcessResult run = run_on_stand_in("heddle", {"doctor", "--selftest", "-o", "-"});
  EXPECT_EQ(run.status, 0) << run.out << run.err;
  EXPECT_TRUE(contains(run.out, "AMD Strix Halo NPU at PCI address 0000:c6:00.1"));
  EXPECT_TRUE(contains(run.out, "yes, with 8 columns and firmware 1.1.2.64"));
  EXPECT_TRUE(contains(run.out, all_passed_on("npu.")));
  EXPECT_TRUE(contains(run.err, " commands, 0 violations, 0 leaks"));
}

TEST(Doctor, SaysWhyAnNpuCannotBeUsedAndWhatToDo) {
  const ScratchFolder scratch;
  const std::string machine = scratch.path("machine");
  const std::string npu = machine + "/sys/bus/pci/devices/0000:c6:00.1";
  run_process({"cp", "-r", build_path("tests/stand-in-machine"), machine});
  run_process({"rm", "-r", machine + "/lib", npu + "/accel"});

  const ProcessResult doctor = run_on_stand_in("heddle", {"doctor"}, machine);
  EXPECT_EQ(doctor.status, 0);
  EXPECT_TRUE(contains(
      doctor.out,
      "  firmware file  none\n"
      "  usable         no: the NPU's firmware is missing from /lib/firmware/amdnpu/17f0_11\n"
      "  what to do     install your distribution's linux-firmware package, then reboot\n"
      "device           sim "));
  EXPECT_EQ(run_on_stand_in("heddle", {"doctor", "--device", "npu"}, machine).status, 1);
  EXPECT_TRUE(contains(run_on_stand_in("heddle", {"devices"}, machine).out,
                       "not usable, as the NPU's firmware is missing"));
}

TEST(Doctor, RefusesAnUnknownDeviceAndAnUnwritableReport) {
  const ProcessResult unknown = run_heddle({"doctor", "--selftest", "--device", "tpu"});
  EXPECT_EQ(unknown.status, 1);
  EXPECT_TRUE(contains(unknown.err, "no device named \"tpu\""));
  const ScratchFolder scratch;
  const std::string report = scratch.path("missing/report.txt");
  const ProcessResult lost = run_heddle({"doctor", "--selftest", "--device", "sim", "-o", report});
  EXPECT_EQ(lost.status, 1);
  EXPECT_TRUE(contains(lost.err, report));
}

TEST(Devices, ListsTheNpuBeforeTheSimulator) {
  const ProcessResult run = run_on_stand_in("heddle", {"devices"});
  EXPECT_EQ(run.status, 0);
  // What follows depends on this machine and on the build's options.
  EXPECT_TRUE(run.out.starts_with(
      "npu    AMD Strix Halo NPU at /dev/accel/accel0: 8 columns of 4 compute tiles, "
      "firmware 1.1.2.64 (default)\n"
      "sim    cycle-level simulator of an XDNA2 NPU: 8 columns of 4 compute tiles\n"))
      << run.out;
}

}  // namespace
}  // namespace heddle::testing
