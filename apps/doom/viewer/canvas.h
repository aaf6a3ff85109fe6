// Draws the overlay's shapes and text in units that do not depend on the window's size.
#pragma once

#include <imgui.h>

#include <span>
#include <string_view>

namespace heddle::doom {

using Colour = ImU32;

constexpr Colour kBackground = IM_COL32(13, 16, 23, 255);
constexpr Colour kPanel = IM_COL32(22, 27, 38, 255);
constexpr Colour kWell = IM_COL32(35, 42, 57, 255);
constexpr Colour kText = IM_COL32(226, 232, 240, 255);
constexpr Colour kQuiet = IM_COL32(134, 146, 168, 255);
constexpr Colour kCyan = IM_COL32(56, 189, 248, 255);
constexpr Colour kAmber = IM_COL32(251, 176, 59, 255);
constexpr Colour kGreen = IM_COL32(74, 222, 128, 255);
constexpr Colour kRed = IM_COL32(248, 93, 93, 255);
constexpr Colour kSlate = IM_COL32(71, 85, 115, 255);

/// The same everywhere in the overlay.
Colour worker_colour(size_t worker, size_t workers);

constexpr Colour with_alpha(Colour colour, uint8_t alpha) {
  return (colour & ~IM_COL32_A_MASK) | Colour{alpha} << IM_COL32_A_SHIFT;
}

struct Box {
  float x = 0;
  float y = 0;
  float width = 0;
  float height = 0;

  float right() const { return x + width; }
  float bottom() const { return y + height; }
  ImVec2 centre() const { return {x + width / 2, y + height / 2}; }
  Box inset(float across, float down) const {
    return {x + across, y + down, width - 2 * across, height - 2 * down};
  }
  /// One of `columns` by `rows` equal parts.
  Box cell(size_t column, size_t columns, size_t row, size_t rows) const;

  /// These cut a part off and return it.
  Box take_top(float amount);
  Box take_bottom(float amount);
  Box take_left(float amount);
  Box take_right(float amount);
};

/// In the order of the atlas's fonts.
enum class Font : uint8_t { kSmall, kBody, kTitle };
constexpr float kFontSizes[] = {13, 16, 24};

enum class Align : uint8_t { kLeft, kCentre, kRight };

class Canvas {
 public:
  /// `scale` is pixels to a unit.
  Canvas(ImDrawList& list, float scale) : list_(list), scale_(scale) {}

  void fill(const Box& box, Colour colour, float rounding = 0);
  /// A bar that is filled from the left to `fraction`.
  void meter(const Box& box, double fraction, Colour colour);
  void line(std::span<const ImVec2> points, Colour colour, float thickness);
  void image(const Box& box, const void* texture);

  float text_width(std::string_view words, Font font) const;
  /// Centred from top to bottom.
  void text(const Box& box, std::string_view words, Colour colour, Font font = Font::kSmall,
            Align align = Align::kLeft);
  /// A dot and a name, which it takes from the left of `row`.
  void legend(Box& row, std::string_view name, Colour colour);
  /// Draws a card with a heading, and returns the room inside.
  Box panel(const Box& box, std::string_view title, std::string_view remark,
            Colour remark_colour = kQuiet);

 private:
  ImVec2 pixel(float x, float y) const;

  ImDrawList& list_;
  float scale_;
};

}  // namespace heddle::doom
