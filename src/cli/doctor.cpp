#include "cli/commands.h"
#include "device/amdxdna/diagnosis.h"
#include "device/handles.h"
#include "selftest/ladder.h"
#include "support/file.h"

namespace heddle::cli {
namespace {

namespace amdxdna = device::amdxdna;

struct DoctorOptions {
  bool selftest = false;
  std::string device = "auto";
  std::string report = "heddle-selftest.txt";
};

Result<OwnedDevice> open_device(const std::string& name) {
  return create_owned<OwnedDevice>(heddle_device_open, name.c_str(), nullptr);
}

std::string line(std::string_view topic, std::string_view text) {
  return fmt::format("{:<16} {}\n", topic, text);
}

std::string lines(const std::vector<amdxdna::Fact>& facts) {
  std::string text;
  for (const amdxdna::Fact& fact : facts) text += line(fact.topic, fact.text);
  return text;
}

std::string examine_machine() {
  std::string text = line("heddle", HEDDLE_VERSION) + lines(amdxdna::facts_about_machine());
  const std::vector<amdxdna::Npu> npus = amdxdna::find_npus();
  for (const amdxdna::Npu& npu : npus) {
    text += lines(amdxdna::facts_about(npu));
    const Result<OwnedDevice> opened = open_device(npu.name);
    if (opened.ok()) {
      const heddle_device_info& info = *heddle_device_get_info(opened->get());
      text += line("  usable", fmt::format("yes, with {} columns and firmware {}", info.columns,
                                           info.firmware));
    } else {
      text += line("  usable", "no: " + opened.error().message());
      const std::string& hint = opened.error().hint_text();
      if (!hint.empty()) text += line("  what to do", hint);
    }
  }
  if (npus.empty()) {
    text += line("npu", "none: this machine has no AMD NPU");
    text += line("  what to do",
                 "on a Ryzen AI machine, enable the NPU (or IPU) in the BIOS and do not use a "
                 "virtual machine; elsewhere, use the simulator");
  }
  return text;
}

Status run_doctor(const DoctorOptions& options) {
  std::string report;
  const auto say = [&](const std::string& text) {
    report += text;
    std::fputs(text.c_str(), stdout);
    std::fflush(stdout);
  };
  say(examine_machine());
  const OwnedDevice device = HEDDLE_TRY(open_device(options.device));
  const heddle_device_info& info = *heddle_device_get_info(device.get());
  if (info.compute_rows == 0) return Error("the self-test needs an NPU or the simulator");
  say(line("device", fmt::format("{} ({})", info.name, info.description)));
  if (!options.selftest) return {};

  // Written anew after each rung, so that it is there even if a later one takes the machine down.
  const auto save = [&] {
    return options.report == "-" ? Status() : write_file(options.report, bytes_of(report));
  };
  say("\n");
  const std::vector<selftest::Rung> rungs = selftest::all_rungs();
  size_t passed = 0;
  HEDDLE_TRY(selftest::climb(device.get(), rungs, [&](const selftest::RungResult& result) {
    passed += result.verdict == selftest::Verdict::kPassed;
    say(result.text());
    return save();
  }));
  say(fmt::format("\n{} of {} rungs passed on {}{}.\n", passed, rungs.size(), info.name,
                  info.modelled ? ", which says nothing about silicon" : ""));
  HEDDLE_TRY(save());

  if (passed < rungs.size()) {
    return Error("the self-test failed")
        .hint("please attach " + options.report + " to a bug report");
  }
  if (options.report != "-") say("The report is in " + options.report + ".\n");
  return {};
}

}  // namespace

Command doctor_command() {
  const auto options = std::make_shared<DoctorOptions>();
  return {.name = "doctor",
          .summary = "Says whether this machine's NPU can be used, and if not, why.",
          .example = "heddle doctor --selftest --device npu",
          .options = {{"--selftest", &options->selftest, "",
                       "Run small designs on the device, and compare each with the simulator"},
                      {"--device", &options->device, "NAME", "auto (the default), npu or sim"},
                      {"-o,--output", &options->report, "FILE",
                       "Where the self-test's report goes (heddle-selftest.txt)"}},
          .run = [options] { return run_doctor(*options); }};
}

}  // namespace heddle::cli
