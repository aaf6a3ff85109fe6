#include "render/strips.h"

#include <algorithm>
#include <array>
#include <cassert>

namespace heddle::doom {
namespace {

// Rough costs in the built-in worker's cycles.
constexpr uint32_t kColumnCost = 45;
constexpr uint32_t kColumnPixelCost = 2;
constexpr uint32_t kFuzzPixelCost = 19;
constexpr uint32_t kPieceCost = 36;
/// By the strip's width: each span there takes whole pieces.
constexpr auto kSpanPixelCosts = [] {
  std::array<uint32_t, kMaxStripWidth + 1> costs{};
  for (uint32_t width = 1; width <= kMaxStripWidth; ++width) {
    costs[width] = divide_up(width, kPiecePixels) * kPieceCost / width;
  }
  return costs;
}();

/// A set of rows.
using Rows = uint64_t __attribute__((vector_size(32)));

/// Element y holds the rows above y.
struct RowPrefixes {
  Rows above[kScreenHeight + 1] = {};

  RowPrefixes() {
    for (uint32_t y = 0; y < kScreenHeight; ++y) {
      above[y + 1] = above[y];
      above[y + 1][y / 64] |= uint64_t{1} << y % 64;
    }
  }
};

const RowPrefixes kRows;

/// For each x of the window, how much work it is and which rows are certain to be overwritten.
class Survey {
 public:
  explicit Survey(const View& view) : window_(view.window) {
    for (const DrawCall& call : view.calls) add(call);
    const uint32_t stride = 1 << window_.detail_shift;
    for (uint32_t x = 0; x < window_.width; ++x) {
      span_rows_[x + stride] ^= span_rows_[x];
      span_count_[x + stride] += span_count_[x];
      work_before_[x + 1] = work_before_[x] + column_work_[x];
      span_pixels_before_[x + 1] = span_pixels_before_[x] + span_count_[x];
    }
  }

  uint64_t work(uint32_t left, uint32_t end) const {
    const uint32_t width = end - left;
    const uint32_t span_pixels = span_pixels_before_[end] - span_pixels_before_[left];
    return work_before_[end] - work_before_[left] +
           uint64_t{span_pixels} * kSpanPixelCosts[std::min(width, kMaxStripWidth)];
  }

  bool is_overwritten(const Strip& strip) const {
    Rows missed = {};
    for (uint32_t x = strip.left; x < strip.left + strip.width; ++x) {
      missed |= ~(column_rows_[x] | span_rows_[x]);
    }
    missed &= kRows.above[window_.height];
    return (missed[0] | missed[1] | missed[2] | missed[3]) == 0;
  }

 private:
  void add(const DrawCall& call) {
    // Fuzz may read a pixel that only a later call overwrites, so no later call counts as cover.
    if (call.kind == DrawKind::kFuzzColumn) {
      saw_fuzz_ = true;
      column_work_[call.x] += kColumnCost + call.count * kFuzzPixelCost;
    } else if (call.kind == DrawKind::kSpan) {
      // A span marks only its ends. Two that overlap cancel, which errs on the safe side.
      const uint32_t end = call.x + (call.count << window_.detail_shift);
      ++span_count_[call.x];
      --span_count_[end];
      const uint64_t row = uint64_t{!saw_fuzz_} << call.y % 64;
      span_rows_[call.x][call.y / 64] ^= row;
      span_rows_[end][call.y / 64] ^= row;
    } else {
      column_work_[call.x] += kColumnCost + call.count * kColumnPixelCost;
      if (saw_fuzz_) return;
      column_rows_[call.x] |= kRows.above[call.y + call.count] ^ kRows.above[call.y];
    }
  }

  static constexpr uint32_t kSize = kScreenWidth + 2;

  Window window_;
  bool saw_fuzz_ = false;
  Rows column_rows_[kSize] = {};
  Rows span_rows_[kSize] = {};
  uint32_t column_work_[kSize] = {};
  uint32_t span_count_[kSize] = {};
  uint32_t span_pixels_before_[kSize] = {};
  uint64_t work_before_[kSize] = {};
};

/// Makes each strip as wide as `limit` allows, but never so narrow that the others cannot cover the
/// rest. Returns whether all of them kept to the limit.
bool cut_greedily(const Survey& survey, uint32_t width, uint32_t count, uint64_t limit,
                  std::vector<Strip>& strips) {
  strips.clear();
  bool kept = true;
  for (uint32_t left = 0; left < width;) {
    const uint32_t reach_of_others = (count - strips.size() - 1) * kMaxStripWidth;
    const uint32_t least_end = std::max(left + 1, width - std::min(width, reach_of_others));
    uint32_t end = std::min(width, left + kMaxStripWidth);
    while (end > least_end && survey.work(left, end) > limit) --end;
    kept = kept && survey.work(left, end) <= limit;
    strips.push_back({left, end - left});
    left = end;
  }
  return kept;
}

}  // namespace

std::vector<Strip> cut_into_strips(const View& view, uint32_t count) {
  assert(count >= kMinStrips);
  const Survey survey(view);
  const uint32_t width = view.window.width;
  std::vector<Strip> strips;
  strips.reserve(count);

  // Searches for the lowest limit that can be kept, to within a sixteenth.
  uint64_t too_low = survey.work(0, width) / count;
  uint64_t enough = too_low + too_low / 4 + 1;
  while (!cut_greedily(survey, width, count, enough, strips)) {
    too_low = enough;
    enough *= 2;
  }
  std::vector<Strip> trial;
  trial.reserve(count);
  while (enough - too_low > enough / 16 + 1) {
    const uint64_t limit = (too_low + enough) / 2;
    if (cut_greedily(survey, width, count, limit, trial)) {
      enough = limit;
      strips.swap(trial);
    } else {
      too_low = limit;
    }
  }

  for (Strip& strip : strips) strip.needs_image = !survey.is_overwritten(strip);
  return strips;
}

}  // namespace heddle::doom
