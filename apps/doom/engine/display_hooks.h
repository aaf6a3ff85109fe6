// Takes over the engine's picture, and nothing else of its window: keyboard, mouse, full screen and
// the settings for them stay the engine's own.
#pragma once

#include <cstdint>
#include <span>

#include "support/error.h"

struct SDL_Color;
struct SDL_Window;

namespace heddle::doom {

/// What the engine would show: status bar, menus and all.
struct Picture {
  /// kScreenPixels indexes into `palette`.
  const uint8_t* pixels;
  /// 256 colours, with the tints of pain and pick-ups.
  const SDL_Color* palette;
  /// The height that the user's settings give it, at a width of kScreenWidth.
  int shown_height;
  bool scales_by_integers;
};

class Display {
 public:
  virtual ~Display() = default;

  /// Makes the window, with at least these SDL_WindowFlags.
  virtual Result<SDL_Window*> open(int x, int y, int width, int height, uint32_t flags) = 0;
  virtual Status show(const Picture& picture) = 0;
  /// Comes before the engine shuts SDL's video down.
  virtual void close() = 0;
};

/// Takes effect when the engine starts its graphics. With no display, the engine keeps its picture.
void attach_display(Display* attached);

}  // namespace heddle::doom
