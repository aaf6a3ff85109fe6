#include "program/statistics.h"

#include <sys/resource.h>

#include <algorithm>
#include <numeric>

#include "render/quantile.h"
#include "support/text.h"

namespace heddle::doom {
namespace {

double median(std::vector<double> values) { return quantile(std::move(values), 0.5); }

double ratio(double total, double count) { return count == 0 ? 0 : total / count; }

uint64_t peak_resident_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss * uint64_t{1024};
}

}  // namespace

void Statistics::add(const ViewReport& report) {
  const StageTimes& times = report.times;
  const double elapsed = stopwatch_.lap();
  microseconds_ += views() != 0
                       ? elapsed
                       : times.preparation + times.submission + times.completion + times.resolve;
  rounds_ += report.rounds;
  pixels_ += report.pixels;
  commands_ += std::reduce(report.commands.begin(), report.commands.end());
  input_bytes_ += report.device.input_bytes;
  transaction_bytes_ += report.device.transaction_bytes;
  setup_cycles_ += report.device.setup_cycles;
  for (const TileCycles& tile : report.device.tiles) {
    busy_cycles_ += tile.busy;
    stall_cycles_ += tile.stalled;
  }
  cycles_.push_back(report.device.cycles);
  preparation_.push_back(times.preparation);
}

void Statistics::add_peer_times(double record_microseconds, double rasterizer_microseconds) {
  packing_.push_back(record_microseconds + preparation_.back());
  rasterizer_.push_back(rasterizer_microseconds);
}

double Statistics::views_per_second() const { return ratio(views() * 1e6, microseconds_); }

std::string Statistics::summary() const {
  std::string text;
  const auto line = [&](std::string_view label, const std::string& value) {
    text += fmt::format("{:<24}{}\n", label, value);
  };
  line("device", fmt::format("{}: {}", crew_.device, crew_.description));
  line("workers", std::to_string(crew_.shape.workers));
  line("views", fmt::format("{} in {} rounds", views(), rounds_));
  line("views a second", fmt::format("{:.1f}", views_per_second()));
  line("pixels a view", fmt::format("{:.0f}", ratio(pixels_, views())));
  line("input bytes a view", fmt::format("{:.0f}", ratio(input_bytes_, views())));
  if (crew_.modelled) {
    line("busy cycles a pixel", fmt::format("{:.2f} (modelled)", ratio(busy_cycles_, pixels_)));
    line("median view", fmt::format("{:.0f} cycles (modelled)", median(cycles_)));
    line("setup of a round",
         fmt::format("{:.0f} cycles (modelled), {:.0f} transaction bytes",
                     ratio(setup_cycles_, rounds_), ratio(transaction_bytes_, rounds_)));
  }
  if (!packing_.empty()) {
    const double ours = median(packing_);
    const double peer = median(rasterizer_);
    line("median packing",
         fmt::format("{:.1f} us, {:.2f} times the engine's rasterizer ({:.1f} us)", ours,
                     ratio(ours, peer), peer));
  }
  return text;
}

std::string Statistics::json() const {
  std::string text = fmt::format("{{\n  \"device\": {}", quote(crew_.device));
  const auto field = [&](std::string_view key, auto value) {
    text += fmt::format(",\n  \"{}\": {}", key, value);
  };
  field("workers", crew_.shape.workers);
  field("views", views());
  field("rounds", rounds_);
  field("pixels", pixels_);
  field("commands", commands_);
  field("input_bytes", input_bytes_);
  field("transaction_bytes", transaction_bytes_);
  field("views_per_second", views_per_second());
  field("peak_resident_bytes", peak_resident_bytes());
  if (crew_.modelled) {
    field("busy_cycles", busy_cycles_);
    field("stall_cycles", stall_cycles_);
    field("setup_cycles", setup_cycles_);
    field("median_view_cycles", static_cast<uint64_t>(median(cycles_)));
  }
  if (!packing_.empty()) {
    field("median_pack_microseconds", median(packing_));
    field("median_rasterizer_microseconds", median(rasterizer_));
  }
  return text + "\n}\n";
}

}  // namespace heddle::doom
