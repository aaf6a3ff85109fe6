#include "cli/watch.h"

#include <cstdio>

#include "support/text.h"

namespace heddle::cli {
namespace {

void print_to_standard_error(void* /*context*/, const char* text, size_t size) {
  std::fwrite(text, 1, size, stderr);
}

}  // namespace

std::vector<Option> Watch::options(std::vector<Option> others) {
  others.push_back({"--time-passes", &time_passes, "", "Print how long each pass and phase takes"});
  others.push_back({"--print-after", &print_after, "PASS",
                    "Print each function after this pass, or after a phase such as select"});
  others.push_back({"--print-after-all", &print_after_all, "",
                    "Print each function after every pass that changes it"});
  return others;
}

Status Watch::apply_to(const OwnedOptions& options) const {
  heddle_options_set_log(options.get(), print_to_standard_error, nullptr);
  const std::string passes = join(print_after, ",") + (print_after_all ? ",all" : "");
  HEDDLE_TRY(from_c_error(heddle_options_set(options.get(), "print-after", passes.c_str())));
  return from_c_error(heddle_options_set(options.get(), "time-passes", time_passes ? "1" : "0"));
}

void Watch::print_times(const OwnedOutput& output) const {
  if (!time_passes) return;
  std::vector<heddle_phase> phases;
  uint64_t total = 0;
  while (const heddle_phase* phase = heddle_output_get_phase(output.get(), phases.size())) {
    phases.push_back(*phase);
    total += phase->nanoseconds;
  }
  const auto milliseconds = [](uint64_t nanoseconds) {
    return static_cast<double>(nanoseconds) / 1e6;
  };
  std::string table = fmt::format("{:<20} {:>6} {:>10} {:>6}\n", "phase", "runs", "ms", "%");
  for (const auto& [name, runs, nanoseconds] : phases) {
    table += fmt::format("{:<20} {:>6} {:>10.3f} {:>6.1f}\n", name, runs, milliseconds(nanoseconds),
                         100 * milliseconds(nanoseconds) / milliseconds(total));
  }
  table += fmt::format("{:<27} {:>10.3f}\n", "total", milliseconds(total));
  std::fputs(table.c_str(), stderr);
}

}  // namespace heddle::cli
