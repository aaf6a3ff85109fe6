// Has the engine find what is visible, and records the calls that would have drawn it.
#pragma once

#include "engine/engine.h"

namespace heddle::doom {

/// Stands in for the engine's R_RenderPlayerView, up to the point where pixels are needed. What the
/// frame refers to is valid until the next call.
Frame record_frame(void* player, uint64_t number, const Palette& palette, Rasterizer rasterizer);

}  // namespace heddle::doom
