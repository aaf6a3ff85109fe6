// Runs Chocolate Doom with its column and span calls diverted into Views.
//
// The engine is unmodified: the linker's --wrap puts our functions in front of a few of its own.
// Its state is global, so it runs once in a process.
#pragma once

#include <functional>
#include <string>

#include "render/view.h"
#include "support/error.h"

namespace heddle::doom {

/// What the engine's own rasterizer does.
enum class Rasterizer : uint8_t {
  kOff,
  kReference,  ///< It draws each view too, for comparison.
  kTimed,      ///< It is timed on each view, which the device then draws again.
};

struct EngineOptions {
  /// A path, or a name to look for in the usual folders. Empty: Freedoom, or else any IWAD.
  std::string iwad;
  /// A demo to run through as fast as possible, with no window, sound or output, and neither
  /// reading nor writing the user's settings and saves. Empty: play the game.
  std::string demo;
  /// Stops after so many views. 0: no limit.
  uint64_t max_views = 0;
  Rasterizer rasterizer = Rasterizer::kOff;
  /// The engine's own options.
  std::vector<std::string> arguments;
};

/// A view that the engine wants drawn.
struct Frame {
  uint64_t number;
  const View& view;
  /// The game's screen, to draw on. It holds what was there before this view.
  uint8_t* screen;
  /// The game's palette, without the tints of pain and pick-ups.
  const Palette& palette;
  /// With Rasterizer::kReference, the screen as the engine drew it; the game goes on from this one.
  const Screen* reference = nullptr;
  /// With Rasterizer::kTimed, what recording and rasterizing each add to finding what is visible.
  double record_microseconds = 0;
  double rasterizer_microseconds = 0;
};

/// Returns when the demo ends, the player quits, or the engine or `draw` fails.
Status run_engine(const EngineOptions& options, const std::function<Status(const Frame&)>& draw);

}  // namespace heddle::doom
