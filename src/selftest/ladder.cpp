#include "selftest/ladder.h"

#include <algorithm>

#include "device/handles.h"
#include "support/text.h"

namespace heddle::selftest {
namespace {

constexpr size_t kWordsShown = 16;

/// Nothing if `reading` is as expected.
std::string differences(std::string_view source, const Result<Words>& reading,
                        const Words& expected) {
  if (!reading.ok()) return fmt::format("on the {}: {}\n", source, reading.error().text());
  if (reading->size() != expected.size()) {
    return fmt::format("the {} gave {} words, not {}\n", source, reading->size(), expected.size());
  }
  std::string listed;
  size_t count = 0;
  for (size_t i = 0; i < expected.size(); ++i) {
    if ((*reading)[i] == expected[i] || ++count > kWordsShown) continue;
    listed +=
        fmt::format("  word {}: {:#010x}, expected {:#010x}\n", i, (*reading)[i], expected[i]);
  }
  if (count == 0) return "";
  return fmt::format("the {} got {} of {} words wrong\n{}", source, count, expected.size(), listed);
}

}  // namespace

std::string RungResult::text() const {
  constexpr const char* kVerdicts[] = {"pass", "FAIL", "skip"};
  std::string result =
      fmt::format("{}  {:<20} {}\n", kVerdicts[static_cast<int>(verdict)], name, claim);
  for (const std::string_view line : split(details, '\n')) {
    if (!line.empty()) result += fmt::format("      {}\n", line);
  }
  return result;
}

std::vector<Rung> all_rungs() {
  std::vector<Rung> rungs;
  for (const auto group : {array_rungs, core_rungs, compiled_rungs, simulator_rungs}) {
    for (Rung& rung : group()) rungs.push_back(std::move(rung));
  }
  return rungs;
}

Status climb(heddle_device* device, const std::vector<Rung>& rungs,
             const std::function<Status(const RungResult&)>& on_result) {
  const auto simulator = HEDDLE_TRY(create_owned<OwnedDevice>(heddle_device_open, "sim", nullptr));
  bool has_footing = true;
  for (const Rung& rung : rungs) {
    RungResult result{.name = rung.name, .claim = rung.claim};
    if (has_footing) {
      result.details = differences("device", rung.run(device), rung.expected);
      result.details += differences("simulator", rung.run(simulator.get()), rung.expected);
      result.verdict = result.details.empty() ? Verdict::kPassed : Verdict::kFailed;
      has_footing = result.details.empty() || !rung.is_foundation;
    }
    HEDDLE_TRY(on_result(result));
  }
  return {};
}

}  // namespace heddle::selftest
