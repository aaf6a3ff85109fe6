#include <algorithm>

#include "viewer/panels.h"

namespace heddle::doom {
namespace {

constexpr double kCyclesPerMicrosecond = 1800;

struct Stage {
  const char* name;
  double (*microseconds)(const ShownView&);
};

constexpr Stage kStages[] = {
    {"preparation", [](const ShownView& view) { return view.report.times.preparation; }},
    {"submission", [](const ShownView& view) { return view.report.times.submission; }},
    {"completion", [](const ShownView& view) { return view.report.times.completion; }},
    {"resolve", [](const ShownView& view) { return view.report.times.resolve; }},
    {"display", [](const ShownView& view) { return view.display_microseconds; }},
};

uint64_t total(const TileCycles& tile) { return tile.busy + tile.stalled + tile.waiting; }

void draw_cycle_bar(Canvas& canvas, Box bar, const TileCycles& tile, uint64_t longest) {
  const float unit = bar.height / static_cast<float>(longest);
  canvas.fill(bar.take_bottom(unit * static_cast<float>(tile.busy)), kGreen);
  canvas.fill(bar.take_bottom(unit * static_cast<float>(tile.stalled)), kRed);
  canvas.fill(bar.take_bottom(unit * static_cast<float>(tile.waiting)), kSlate);
}

}  // namespace

void draw_latency(Canvas& canvas, const Box& box, const Facts& facts) {
  Box inside = canvas.panel(box, "Latency", "this computer's clock, ms");
  if (facts.crew.modelled) {
    canvas.text(inside.take_bottom(18), "Completion is the time to simulate.", kAmber);
  }
  constexpr size_t kLines = std::size(kStages) + 1;
  const auto write_line = [&](size_t line, std::string_view name, std::string_view median,
                              std::string_view tail) {
    Box row = inside.cell(0, 1, line, kLines);
    canvas.text(row.take_left(84), name, kText);
    canvas.text(row.take_right(46), tail, kQuiet, Font::kSmall, Align::kRight);
    canvas.text(row.take_right(52), median, line == 0 ? kQuiet : kText, Font::kSmall,
                Align::kRight);
    return row.inset(2, row.height / 2 - 4);
  };
  write_line(0, "", "median", "p95");

  double longest = 1;
  for (const Stage& stage : kStages) {
    longest = std::max(longest, facts.history.quantile(0.95, stage.microseconds));
  }
  for (size_t i = 0; i < std::size(kStages); ++i) {
    const double median = facts.history.quantile(0.5, kStages[i].microseconds);
    const double tail = facts.history.quantile(0.95, kStages[i].microseconds);
    Box bar = write_line(i + 1, kStages[i].name, fmt::format("{:.2f}", median / 1000),
                         fmt::format("{:.2f}", tail / 1000));
    canvas.meter(bar, tail / longest, kSlate);
    canvas.fill(bar.take_left(std::max(1.f, bar.width * static_cast<float>(median / longest))),
                kCyan);
  }
}

void draw_commands(Canvas& canvas, const Box& box, const Facts& facts) {
  const std::deque<ShownView>& views = facts.history.views;
  uint32_t most = 1;
  for (const ShownView& view : views) most = std::max(most, std::ranges::max(view.report.commands));
  const Box inside = canvas.panel(box, "Commands by worker",
                                  fmt::format("last {} views, 0 to {}", History::kViews, most));

  const size_t rows = std::min<size_t>(facts.workers(), 4);
  const size_t columns = (facts.workers() + rows - 1) / rows;
  std::vector<ImVec2> points(views.size());
  for (size_t worker = 0; worker < facts.workers(); ++worker) {
    const Box well =
        inside.cell(worker / rows, columns, rows - 1 - worker % rows, rows).inset(2, 2);
    canvas.fill(well, kWell, 3);
    const Box chart = well.inset(2, 3);
    for (size_t i = 0; i < views.size(); ++i) {
      const float age = static_cast<float>(views.size() - 1 - i) / (History::kViews - 1);
      const float height =
          static_cast<float>(views[i].report.commands[worker]) / static_cast<float>(most);
      points[i] = {chart.right() - age * chart.width, chart.bottom() - height * chart.height};
    }
    canvas.text({chart.x + 1, chart.y, 0, 10}, std::to_string(worker), kQuiet);
    canvas.line(points, worker_colour(worker, facts.workers()), 1);
  }
}

void draw_cycles(Canvas& canvas, const Box& box, const Facts& facts) {
  Box inside = canvas.panel(box, "Cycles by tile", facts.crew.modelled ? "modelled" : "", kAmber);
  if (!facts.crew.modelled) {
    return canvas.text(inside, "Only the simulator counts cycles.", kQuiet, Font::kSmall,
                       Align::kCentre);
  }
  const double median =
      facts.history.quantile(0.5, [](const ShownView& view) { return view.report.device.cycles; });
  canvas.text(inside.take_top(16),
              fmt::format("median view: {:.0f} cycles, {:.1f} µs at 1.8 GHz", median,
                          median / kCyclesPerMicrosecond),
              kText);
  Box legend = inside.take_bottom(18);
  canvas.legend(legend, "busy", kGreen);
  canvas.legend(legend, "stalled", kRed);
  canvas.legend(legend, "waiting", kSlate);
  if (facts.history.views.empty()) return;

  const std::vector<TileCycles>& tiles = facts.history.views.back().report.device.tiles;
  uint64_t longest = 1;
  for (const TileCycles& tile : tiles) longest = std::max(longest, total(tile));
  for (const ArrayPlan::Tile& worker : facts.plan.workers) {
    const auto tile = std::ranges::find_if(tiles, [&](const TileCycles& counted) {
      return std::cmp_equal(counted.column, worker.column) &&
             std::cmp_equal(counted.row, worker.row);
    });
    if (tile == tiles.end() || worker.lane >= facts.workers()) continue;
    Box bar = inside.cell(worker.lane, facts.workers(), 0, 1).inset(1, 8);
    canvas.fill(bar.take_bottom(5), worker_colour(worker.lane, facts.workers()));
    bar.take_bottom(3);
    draw_cycle_bar(canvas, bar, *tile, longest);
  }
}

void draw_ownership(Canvas& canvas, const Box& picture, const Box& ribbon, const Facts& facts) {
  const ViewReport& report = facts.history.views.back().report;
  const float across = picture.width / kScreenWidth;
  const float down = picture.height / kScreenHeight;
  for (const StripOwner& strip : report.strips) {
    const Colour colour = worker_colour(strip.worker, facts.workers());
    const Box label{picture.x + across * static_cast<float>(strip.left), ribbon.y,
                    across * static_cast<float>(strip.width), ribbon.height};
    const Box edge{label.x, picture.y + down * static_cast<float>(report.window.top), 1,
                   down * static_cast<float>(report.window.height)};
    canvas.fill(edge, with_alpha(colour, 70));
    canvas.fill({label.x, edge.y, label.width, 3}, colour);
    canvas.fill(label, colour);
    const std::string name = std::to_string(strip.worker);
    if (canvas.text_width(name, Font::kSmall) <= label.width) {
      canvas.text(label, name, kBackground, Font::kSmall, Align::kCentre);
    }
  }
}

}  // namespace heddle::doom
