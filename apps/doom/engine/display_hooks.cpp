#include "engine/display_hooks.h"

#include <SDL.h>

#include <utility>

#include "engine/symbols.h"
#include "render/view.h"

namespace heddle::doom {
namespace {

constexpr int kFourByThreeHeight = 240;

Display* display = nullptr;
/// The engine makes other windows too, such as that of its closing text.
bool awaits_window = false;
SDL_Window* game_window = nullptr;
SDL_Surface* decoy_surface = nullptr;

void stop_engine_on_error(const Status& status) {
  if (!status.ok()) I_Error("%s", status.error().message().c_str());
}

void close_display() {
  display->close();
  game_window = nullptr;
  SDL_FreeSurface(std::exchange(decoy_surface, nullptr));
}

}  // namespace

void attach_display(Display* attached) {
  display = attached;
  if (!display) return;
  // Defaults only: the user's settings and options come later.
  screenblocks = 10;
  fullscreen = 0;
  window_width = 1200;
  window_height = 900;
}

extern "C" {

SDL_Window* __real_SDL_CreateWindow(const char*, int, int, int, int, uint32_t);
SDL_Renderer* __real_SDL_CreateRenderer(SDL_Window*, int, uint32_t);
int __real_SDL_LowerBlit(SDL_Surface*, SDL_Rect*, SDL_Surface*, SDL_Rect*);

void __wrap_I_InitGraphics() {
  awaits_window = display != nullptr;
  __real_I_InitGraphics();
  // Handlers run last to first, so this comes before the engine's own.
  if (game_window) I_AtExit(close_display, 1);
}

SDL_Window* __wrap_SDL_CreateWindow(const char* title, int x, int y, int width, int height,
                                    uint32_t flags) {
  if (!std::exchange(awaits_window, false)) {
    return __real_SDL_CreateWindow(title, x, y, width, height, flags);
  }
  Result<SDL_Window*> window = display->open(x, y, width, height, flags);
  if (!window.ok()) stop_engine_on_error(window.take_error());
  return game_window = *window;
}

/// The engine goes on drawing, into a few pixels that no one sees.
SDL_Renderer* __wrap_SDL_CreateRenderer(SDL_Window* window, int driver, uint32_t flags) {
  if (window != game_window) return __real_SDL_CreateRenderer(window, driver, flags);
  decoy_surface = SDL_CreateRGBSurfaceWithFormat(0, 4, 3, 32, SDL_PIXELFORMAT_RGB888);
  return SDL_CreateSoftwareRenderer(decoy_surface);
}

/// The engine calls this once a frame, to resolve its palette.
int __wrap_SDL_LowerBlit(SDL_Surface* from, SDL_Rect* from_area, SDL_Surface* to,
                         SDL_Rect* to_area) {
  if (!game_window) return __real_SDL_LowerBlit(from, from_area, to, to_area);
  stop_engine_on_error(display->show(
      {static_cast<const uint8_t*>(from->pixels), from->format->palette->colors,
       aspect_ratio_correct == 1 ? kFourByThreeHeight : static_cast<int>(kScreenHeight),
       integer_scaling != 0}));
  return 0;
}

}  // extern "C"

}  // namespace heddle::doom
