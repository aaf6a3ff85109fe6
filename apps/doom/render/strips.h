// Cuts a view into full-height strips of about equal work.
//
// A strip is as high as the view so that fuzz, which reads the pixels above and below, stays with
// one worker. The slowest worker decides when the view is done, so busy parts get narrower strips.
#pragma once

#include "render/view.h"

namespace heddle::doom {

constexpr uint32_t kMinStrips = kScreenWidth / kMaxStripWidth;

struct Strip {
  uint32_t left = 0;  ///< Within the window.
  uint32_t width = 0;
  /// The result depends on what the screen held: a pixel may be left undrawn, or be read first.
  bool needs_image = false;
};

/// Returns at most `count` strips, from left to right. `count` is at least kMinStrips.
std::vector<Strip> cut_into_strips(const View& view, uint32_t count);

}  // namespace heddle::doom
