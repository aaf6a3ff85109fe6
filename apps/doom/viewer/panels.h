// The overlay's cards. Each draws one aspect of the last views into the box that it is given.
#pragma once

#include "viewer/array_plan.h"
#include "viewer/canvas.h"
#include "viewer/history.h"

namespace heddle::doom {

struct Facts {
  const CrewInfo& crew;
  const ArrayPlan& plan;
  const History& history;

  size_t workers() const { return crew.shape.workers; }
};

/// Tiles, memory tiles, routes and memory use.
void draw_array(Canvas& canvas, const Box& box, const Facts& facts);
/// The median and 95th percentile of each stage.
void draw_latency(Canvas& canvas, const Box& box, const Facts& facts);
/// Each worker's commands over the last views, on one scale.
void draw_commands(Canvas& canvas, const Box& box, const Facts& facts);
/// Each tile's busy, stalled and waiting cycles in the last view.
void draw_cycles(Canvas& canvas, const Box& box, const Facts& facts);
/// Marks the last view's strips on `picture`, and names their workers in `ribbon` below it.
void draw_ownership(Canvas& canvas, const Box& picture, const Box& ribbon, const Facts& facts);

}  // namespace heddle::doom
