#include <algorithm>
#include <map>

#include "viewer/panels.h"

namespace heddle::doom {
namespace {

constexpr int kColumns = 8;
/// A shim tile, a memory tile and four compute tiles, from the bottom up.
constexpr int kRows = 6;
constexpr int kMemoryRow = 1;
constexpr double kComputeTileBytes = 64 * 1024;
constexpr double kMemoryTileBytes = 512 * 1024;

Box tile_box(const Box& grid, int column, int row) {
  const Box cell = grid.cell(std::clamp(column, 0, kColumns - 1), kColumns,
                             kRows - 1 - std::clamp(row, 0, kRows - 1), kRows);
  return cell.inset(0.1f * cell.width, 0.16f * cell.height);
}

/// Each link gets a track of its own: inputs on one side of the middle, outputs on the other.
void draw_links(Canvas& canvas, const Box& grid, const ArrayPlan& plan) {
  constexpr float kTrackWidth = 3.5f;
  std::map<std::tuple<int, int, bool>, int> tracks_taken;
  for (const ArrayPlan::Link& link : plan.links) {
    const int track = tracks_taken[{link.from_column + link.to_column, link.from_row + link.to_row,
                                    link.is_output}]++;
    const float offset =
        (link.is_output ? 1.f : -1.f) * (static_cast<float>(track) + 0.8f) * kTrackWidth;
    ImVec2 ends[] = {tile_box(grid, link.from_column, link.from_row).centre(),
                     tile_box(grid, link.to_column, link.to_row).centre()};
    for (ImVec2& end : ends) (link.from_row == link.to_row ? end.y : end.x) += offset;
    canvas.line(ends, link.is_output ? kAmber : kCyan, 1.4f);
  }
}

void draw_used_tile(Canvas& canvas, const Box& tile, Colour colour, std::string_view name,
                    uint32_t bytes, double capacity) {
  canvas.fill(tile, colour, 5);
  Box inside = tile.inset(4, 4);
  canvas.meter(inside.take_bottom(4), bytes / capacity, kText);
  canvas.text(inside.take_bottom(16), fmt::format("{}K", (bytes + 1023) / 1024),
              with_alpha(kBackground, 200), Font::kSmall, Align::kCentre);
  canvas.text(inside, name, kBackground, Font::kBody, Align::kCentre);
}

}  // namespace

void draw_array(Canvas& canvas, const Box& box, const Facts& facts) {
  const ArrayPlan& plan = facts.plan;
  const std::string remark =
      plan.workers.empty()
          ? "not in use"
          : fmt::format("from the image's plan, {} B of code", plan.workers[0].program_bytes);
  Box grid = canvas.panel(box, "XDNA2 array", remark);
  Box legend = grid.take_bottom(18);
  canvas.legend(legend, "commands in", kCyan);
  canvas.legend(legend, "pixels out", kAmber);
  canvas.legend(legend, "memory in use", kText);

  draw_links(canvas, grid, plan);
  for (int column = 0; column < kColumns; ++column) {
    for (int row = 0; row < kRows; ++row) {
      const Box tile = tile_box(grid, column, row);
      canvas.fill(tile, kWell, 5);
      if (row > kMemoryRow) continue;
      canvas.text(tile, row == kMemoryRow ? "mem" : "shim", kQuiet, Font::kSmall, Align::kCentre);
    }
  }
  for (const ArrayPlan::Tile& tile : plan.memory_tiles) {
    draw_used_tile(canvas, tile_box(grid, tile.column, tile.row), kQuiet, "mem", tile.data_bytes,
                   kMemoryTileBytes);
  }
  for (const ArrayPlan::Tile& tile : plan.workers) {
    draw_used_tile(canvas, tile_box(grid, tile.column, tile.row),
                   worker_colour(tile.lane, facts.workers()), std::to_string(tile.lane),
                   tile.data_bytes, kComputeTileBytes);
  }
}

}  // namespace heddle::doom
