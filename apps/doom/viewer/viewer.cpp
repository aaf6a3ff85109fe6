#include "viewer/viewer.h"

#include <SDL.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

namespace heddle::doom {
namespace {

constexpr SDL_Keycode kOverlayKey = SDLK_F12;
constexpr std::string_view kOverlayKeyName = "F12";

// The overlay is laid out for a window of at least this many units.
constexpr float kLeastWidth = 1200;
constexpr float kLeastHeight = 900;
constexpr float kGap = 12;

/// The largest box of the picture's shape in the middle of `room`.
Box fit(const Box& room, const Picture& picture, float scale) {
  const auto height = static_cast<float>(picture.shown_height);
  float zoom = scale * std::min(room.width / kScreenWidth, room.height / height);
  if (picture.scales_by_integers && zoom > 1) zoom = std::floor(zoom);
  zoom /= scale;
  return room.inset((room.width - zoom * kScreenWidth) / 2, (room.height - zoom * height) / 2);
}

}  // namespace

Viewer::Viewer(CrewInfo crew) : crew_(std::move(crew)), colours_(kScreenPixels) {
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui::GetIO().BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
  // That kind of line needs a filtered texture.
  ImGui::GetStyle().AntiAliasedLinesUseTex = false;
  textures_[kPicture] = {kScreenWidth, kScreenHeight, colours_.data()};
}

Viewer::~Viewer() { ImGui::DestroyContext(); }

void Viewer::add(const ViewReport& report) {
  history_.add({.report = report, .interval_microseconds = between_views_.lap()});
  has_new_view_ = true;
}

Result<SDL_Window*> Viewer::open(int x, int y, int width, int height, uint32_t flags) {
  plan_ = HEDDLE_TRY(read_array_plan(crew_.plan_json));
  const auto open_with = [&](uint32_t more_flags, auto make_presenter) -> Status {
    window_ = SDL_CreateWindow("", x, y, width, height, flags | more_flags);
    if (!window_) return Error("{}", SDL_GetError());
    auto presenter = make_presenter(window_);
    if (!presenter.ok()) {
      SDL_DestroyWindow(window_);
      return presenter.take_error();
    }
    presenter_ = presenter.take();
    return {};
  };
  const Status vulkan = open_with(SDL_WINDOW_VULKAN, make_vulkan_presenter);
  if (!vulkan.ok()) HEDDLE_TRY(open_with(0, make_sdl_presenter));
  fmt::print(stderr, "heddle-doom: presenting with {}{}\n", presenter_->description(),
             vulkan.ok() ? "" : fmt::format(" (no Vulkan: {})", vulkan.error().message()));
  SDL_AddEventWatch(watch_keys, this);
  return window_;
}

void Viewer::close() {
  SDL_DelEventWatch(watch_keys, this);
  presenter_.reset();
}

int Viewer::watch_keys(void* viewer, SDL_Event* event) {
  if (event->type == SDL_KEYDOWN && event->key.keysym.sym == kOverlayKey && !event->key.repeat) {
    static_cast<Viewer*>(viewer)->shows_overlay_ ^= true;
  }
  return 0;
}

std::string Viewer::device_text() const {
  const uint32_t count = crew_.shape.workers;
  const char* plural = count == 1 ? "" : "s";
  if (crew_.device == "npu" || crew_.device == "sim") {
    return fmt::format("drawn by {} {}NPU tile{}", count, crew_.modelled ? "simulated " : "",
                       plural);
  }
  return fmt::format("drawn by {} worker{} on {}", count, plural,
                     crew_.device == "vulkan" ? "a Vulkan device" : "the CPU");
}

void Viewer::resolve_palette(const Picture& picture) {
  uint32_t palette[256];
  for (size_t i = 0; i < std::size(palette); ++i) {
    palette[i] = IM_COL32(picture.palette[i].r, picture.palette[i].g, picture.palette[i].b, 255);
  }
  for (size_t i = 0; i < kScreenPixels; ++i) colours_[i] = palette[picture.pixels[i]];
  ++textures_[kPicture].version;
}

void Viewer::load_fonts(float scale) {
  scale_ = scale;
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  atlas.Clear();
  for (const float size : kFontSizes) {
    // Glyphs land on whole pixels, since textures are not filtered.
    ImFontConfig config;
    config.SizePixels = std::max(6.f, std::round(size * scale));
    config.OversampleH = 1;
    config.PixelSnapH = true;
    if (::access(HEDDLE_FONT_FILE, R_OK) == 0) {
      atlas.AddFontFromFileTTF(HEDDLE_FONT_FILE, config.SizePixels, &config);
    } else {
      atlas.AddFontDefault(&config);
    }
  }
  Texture& texture = textures_[kFonts];
  uint8_t* pixels = nullptr;
  atlas.GetTexDataAsRGBA32(&pixels, &texture.width, &texture.height);
  texture.pixels = reinterpret_cast<const uint32_t*>(pixels);
  ++texture.version;
  atlas.SetTexID(&texture);
}

Status Viewer::show(const Picture& picture) {
  Stopwatch stopwatch;
  // Not when opening: the engine sets a title of its own after that.
  if (!std::exchange(has_title_, true)) {
    const std::string title =
        fmt::format("heddle Doom, {}. {}: overlay", device_text(), kOverlayKeyName);
    SDL_SetWindowTitle(window_, title.c_str());
  }
  const PixelSize pixels = presenter_->size();
  const ImVec2 size(static_cast<float>(pixels.width), static_cast<float>(pixels.height));
  const float scale = std::min(size.x / kLeastWidth, size.y / kLeastHeight);
  if (scale <= 0) return {};
  if (scale != scale_) load_fonts(scale);
  resolve_palette(picture);

  ImGui::GetIO().DisplaySize = size;
  ImGui::NewFrame();
  Canvas canvas(*ImGui::GetBackgroundDrawList(), scale);
  const Box window{0, 0, size.x / scale, size.y / scale};
  if (shows_overlay_) {
    draw_overlay(canvas, window, picture);
  } else {
    draw_plain(canvas, window, picture);
  }
  ImGui::Render();
  HEDDLE_TRY(presenter_->present(*ImGui::GetDrawData(), textures_));

  if (std::exchange(has_new_view_, false)) {
    history_.views.back().display_microseconds = stopwatch.lap();
  }
  return {};
}

void Viewer::draw_plain(Canvas& canvas, const Box& window, const Picture& picture) {
  canvas.image(fit(window, picture, scale_), &textures_[kPicture]);
  const std::string words = fmt::format("{}  ·  {}: overlay", device_text(), kOverlayKeyName);
  const float width = canvas.text_width(words, Font::kSmall) + 20;
  const Box badge{window.right() - width - 8, 8, width, 22};
  canvas.fill(badge, with_alpha(kBackground, 170), 11);
  canvas.text(badge, words, kText, Font::kSmall, Align::kCentre);
}

void Viewer::draw_overlay(Canvas& canvas, Box window, const Picture& picture) {
  const Facts facts{crew_, plan_, history_};
  canvas.fill(window, kBackground);
  window = window.inset(kGap, kGap);

  Box header = window.take_top(34).inset(4, 0);
  canvas.text(header.take_left(canvas.text_width("heddle", Font::kTitle) + 14), "heddle", kText,
              Font::kTitle);
  canvas.text(header, "Every world pixel " + device_text(), kCyan, Font::kBody);
  canvas.text(header,
              fmt::format("{:.0f} views a second  ·  {}: overlay", history_.views_per_second(),
                          kOverlayKeyName),
              kQuiet, Font::kBody, Align::kRight);
  window.take_top(kGap / 2);

  Box charts = window.take_bottom(248);
  window.take_bottom(kGap);
  const float third = (charts.width - 2 * kGap) / 3;
  draw_latency(canvas, charts.take_left(0.8f * third), facts);
  charts.take_left(kGap);
  draw_commands(canvas, charts.take_left(1.2f * third), facts);
  charts.take_left(kGap);
  draw_cycles(canvas, charts, facts);

  constexpr float kRibbonHeight = 21;
  const Box room =
      window.take_left(std::min(0.62f * window.width, (window.height - kRibbonHeight) * 4 / 3));
  const Box shown = fit({room.x, room.y, room.width, room.height - kRibbonHeight}, picture, scale_);
  canvas.image(shown, &textures_[kPicture]);
  const Box ribbon{shown.x, shown.bottom() + 3, shown.width, kRibbonHeight - 3};
  canvas.fill(ribbon, kPanel);
  if (has_new_view_) draw_ownership(canvas, shown, ribbon, facts);
  window.take_left(kGap);
  draw_array(canvas, window, facts);
}

}  // namespace heddle::doom
