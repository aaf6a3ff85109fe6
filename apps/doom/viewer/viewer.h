// The window of live play: the game's picture, alone or in the overlay.
#pragma once

#include "engine/display_hooks.h"
#include "render/stopwatch.h"
#include "viewer/panels.h"
#include "viewer/presenter.h"

union SDL_Event;

namespace heddle::doom {

class Viewer : public Display {
 public:
  explicit Viewer(CrewInfo crew);
  Viewer(const Viewer&) = delete;
  Viewer& operator=(const Viewer&) = delete;
  ~Viewer() override;

  /// Tells of the view that the next picture holds.
  void add(const ViewReport& report);

  Result<SDL_Window*> open(int x, int y, int width, int height, uint32_t flags) override;
  Status show(const Picture& picture) override;
  void close() override;

 private:
  static int watch_keys(void* viewer, SDL_Event* event);

  std::string device_text() const;
  void resolve_palette(const Picture& picture);
  void load_fonts(float scale);
  void draw_overlay(Canvas& canvas, Box window, const Picture& picture);
  void draw_plain(Canvas& canvas, const Box& window, const Picture& picture);

  CrewInfo crew_;
  ArrayPlan plan_;
  History history_;
  Stopwatch between_views_;
  /// Menus, wipes and the automap come with no view.
  bool has_new_view_ = false;
  bool shows_overlay_ = true;

  SDL_Window* window_ = nullptr;
  bool has_title_ = false;
  std::unique_ptr<Presenter> presenter_;
  /// Pixels to one of the canvas's units.
  float scale_ = 0;
  std::vector<uint32_t> colours_;
  enum TextureIndex : uint8_t { kFonts, kPicture, kTextureCount };
  Texture textures_[kTextureCount];
};

}  // namespace heddle::doom
