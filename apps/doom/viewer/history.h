// The last views, for the overlay's figures.
#pragma once

#include <deque>

#include "render/quantile.h"
#include "render/renderer.h"

namespace heddle::doom {

struct ShownView {
  ViewReport report;
  /// Resolving the palette, and drawing and presenting the window.
  double display_microseconds = 0;
  /// Since the view before.
  double interval_microseconds = 0;
};

class History {
 public:
  static constexpr size_t kViews = 128;

  /// Oldest first.
  std::deque<ShownView> views;

  void add(ShownView view) {
    if (views.size() == kViews) views.pop_front();
    views.push_back(std::move(view));
  }

  /// What `fraction` of the views do not exceed in `figure`.
  template <typename Figure>
  double quantile(double fraction, Figure figure) const {
    std::vector<double> values;
    for (const ShownView& view : views) values.push_back(static_cast<double>(figure(view)));
    return doom::quantile(std::move(values), fraction);
  }

  double views_per_second() const {
    const double interval =
        quantile(0.5, [](const ShownView& view) { return view.interval_microseconds; });
    return interval == 0 ? 0 : 1e6 / interval;
  }
};

}  // namespace heddle::doom
