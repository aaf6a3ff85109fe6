#include "cli/insight.h"

#include <algorithm>
#include <cstdio>

#include "cli/plan_text.h"
#include "support/c_error.h"
#include "support/diagnostic.h"
#include "support/file.h"
#include "support/text.h"

namespace heddle::cli {
namespace {

constexpr size_t kMaxProfileLines = 40;
constexpr size_t kSourceColumns = 72;

std::string place_of(const heddle_profile_line& line) {
  return printable(line.line != 0 ? Location{line.file, line.line}.text()
                                  : fmt::format("({})", line.function));
}

heddle_profile_line sum(std::span<const heddle_profile_line> lines) {
  heddle_profile_line total{};
  for (const heddle_profile_line& line : lines) {
    total.busy_cycles += line.busy_cycles;
    total.stall_cycles += line.stall_cycles;
    total.wait_cycles += line.wait_cycles;
  }
  return total;
}

std::string profile_table(std::span<const heddle_profile_line> lines) {
  const heddle_profile_line total = sum(lines);
  const auto row = [&](const heddle_profile_line& line, const std::string& label) {
    const double share =
        static_cast<double>(line.busy_cycles + line.stall_cycles) /
        static_cast<double>(std::max<uint64_t>(total.busy_cycles + total.stall_cycles, 1));
    return fmt::format("{:5.1f}% {:10} {:8} {:10}  {}\n", 100 * share, line.busy_cycles,
                       line.stall_cycles, line.wait_cycles, trim(label));
  };
  const auto shown = lines.first(std::min(lines.size(), kMaxProfileLines));
  size_t width = 0;
  for (const heddle_profile_line& line : shown) width = std::max(width, place_of(line).size());

  std::string text =
      fmt::format("{:>6} {:>10} {:>8} {:>10}  line\n", "share", "cycles", "stalls", "waits");
  SourceFiles sources;
  for (const heddle_profile_line& line : shown) {
    const std::string_view source = trim(sources.line({line.file, line.line}).value_or(""));
    text += row(line,
                fmt::format("{:{}}  {}", place_of(line), width, printable(source, kSourceColumns)));
  }
  if (shown.size() < lines.size()) {
    text += row(sum(lines.subspan(shown.size())),
                fmt::format("{} other lines", lines.size() - shown.size()));
  }
  return text + row(total, "all tiles, modelled");
}

}  // namespace

std::vector<Option> Insight::options() {
  return {{"--trace", &trace, "FILE.json", "Write the simulator's timeline, for Perfetto"},
          {"--profile", &profile, "", "Print the simulator's cycles and stalls by source line"},
          {"--no-checks", &unchecked, "",
           "Let the simulator's cores leave their buffers, as an NPU does"}};
}

Status Insight::apply_to(heddle_invocation* invocation) const {
  uint32_t bits = 0;
  if (!unchecked) bits |= HEDDLE_DEBUG_CHECKS;
  if (profile) bits |= HEDDLE_DEBUG_PROFILE;
  if (!trace.empty()) bits |= HEDDLE_DEBUG_TRACE;
  return from_c_error(heddle_invocation_set_debug(invocation, bits));
}

Status Insight::report(heddle_invocation* invocation) const {
  const heddle_printed printed = heddle_invocation_printed(invocation);
  std::fwrite(printed.text, 1, printed.size, stdout);
  if (printed.lost != 0) {
    std::fflush(stdout);
    fmt::print(
        stderr,
        "warning: {} calls of printf found their log full; print less, or raise --log-bytes\n",
        printed.lost);
  }
  if (trace.empty()) return {};
  const char* json = nullptr;
  HEDDLE_TRY(from_c_error(heddle_invocation_trace(invocation, &json)));
  return write_file(trace, bytes_of(std::string_view(json)));
}

Result<std::string> Insight::profile_text(const heddle_image* image,
                                          heddle_invocation* invocation) const {
  if (!profile) return "";
  const heddle_profile_line* lines = nullptr;
  size_t count = 0;
  HEDDLE_TRY(from_c_error(heddle_invocation_profile(invocation, &lines, &count)));
  if (count == 0) {
    return Error("the image has no source lines to profile")
        .hint("compile it again with this heddle");
  }
  return profile_table({lines, count}) +
         HEDDLE_TRY(loops_text(heddle_image_get_info(image)->plan_json));
}

}  // namespace heddle::cli
