#include "viewer/canvas.h"

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace heddle::doom {
namespace {

ImFont& font_of(Font font) { return *ImGui::GetIO().Fonts->Fonts[static_cast<int>(font)]; }

}  // namespace

Colour worker_colour(size_t worker, size_t workers) {
  const float hue = 0.86f * static_cast<float>(worker) / static_cast<float>(workers);
  // Neighbours differ in brightness too, since their hues are close.
  return worker % 2 == 0 ? ImColor::HSV(hue, 0.58f, 0.98f) : ImColor::HSV(hue, 0.68f, 0.80f);
}

Box Box::cell(size_t column, size_t columns, size_t row, size_t rows) const {
  const float across = width / static_cast<float>(columns);
  const float down = height / static_cast<float>(rows);
  return {x + across * static_cast<float>(column), y + down * static_cast<float>(row), across,
          down};
}

Box Box::take_top(float amount) {
  y += amount;
  height -= amount;
  return {x, y - amount, width, amount};
}

Box Box::take_bottom(float amount) {
  height -= amount;
  return {x, bottom(), width, amount};
}

Box Box::take_left(float amount) {
  x += amount;
  width -= amount;
  return {x - amount, y, amount, height};
}

Box Box::take_right(float amount) {
  width -= amount;
  return {right(), y, amount, height};
}

ImVec2 Canvas::pixel(float x, float y) const {
  return {std::round(x * scale_), std::round(y * scale_)};
}

void Canvas::fill(const Box& box, Colour colour, float rounding) {
  list_.AddRectFilled(pixel(box.x, box.y), pixel(box.right(), box.bottom()), colour,
                      rounding * scale_);
}

void Canvas::meter(const Box& box, double fraction, Colour colour) {
  fill(box, with_alpha(kBackground, 170));
  const auto filled = static_cast<float>(std::clamp(fraction, 0.0, 1.0));
  fill({box.x, box.y, box.width * filled, box.height}, colour);
}

void Canvas::line(std::span<const ImVec2> points, Colour colour, float thickness) {
  for (const ImVec2 point : points) list_.PathLineTo({point.x * scale_, point.y * scale_});
  list_.PathStroke(colour, ImDrawFlags_None, thickness * scale_);
}

void Canvas::image(const Box& box, const void* texture) {
  list_.AddImage(const_cast<void*>(texture), pixel(box.x, box.y), pixel(box.right(), box.bottom()));
}

float Canvas::text_width(std::string_view words, Font font) const {
  const ImFont& face = font_of(font);
  return face.CalcTextSizeA(face.FontSize, FLT_MAX, 0, words.data(), words.data() + words.size())
             .x /
         scale_;
}

void Canvas::text(const Box& box, std::string_view words, Colour colour, Font font, Align align) {
  const ImFont& face = font_of(font);
  const float slack = align == Align::kLeft ? 0 : box.width - text_width(words, font);
  const ImVec2 corner = pixel(box.x + (align == Align::kCentre ? slack / 2 : slack),
                              box.y + (box.height - face.FontSize / scale_) / 2);
  list_.AddText(&face, face.FontSize, corner, colour, words.data(), words.data() + words.size());
}

void Canvas::legend(Box& row, std::string_view name, Colour colour) {
  fill({row.x, row.centre().y - 4, 8, 8}, colour, 2);
  row.take_left(13);
  text(row.take_left(text_width(name, Font::kSmall) + 14), name, kQuiet);
}

Box Canvas::panel(const Box& box, std::string_view title, std::string_view remark,
                  Colour remark_colour) {
  fill(box, kPanel, 8);
  Box inside = box.inset(14, 10);
  const Box heading = inside.take_top(22);
  text(heading, title, kText, Font::kBody);
  text(heading, remark, remark_colour, Font::kSmall, Align::kRight);
  inside.take_top(8);
  return inside;
}

}  // namespace heddle::doom
