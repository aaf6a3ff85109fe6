// Writes JSON, in the order given and laid out for people: what fits on a line stays on one.
// The library that reads JSON takes seconds to compile, and the compiler only writes it.
#pragma once

#include <concepts>
#include <string>
#include <utility>

namespace heddle {

class Json {
 public:
  Json(bool flag) : text_(flag ? "true" : "false") {}
  Json(std::integral auto number) : text_(std::to_string(number)) {}
  Json(std::string_view text);
  Json(const std::string& text) : Json(std::string_view(text)) {}
  Json(const char* text) : Json(std::string_view(text)) {}

  static Json object() { return {'{', '}'}; }
  static Json array() { return {'[', ']'}; }
  /// What `describe` makes of each of `items`.
  static Json array(const auto& items, auto describe) {
    Json list = array();
    for (const auto& item : items) list.push(describe(item));
    return list;
  }

  /// To an object.
  Json& add(std::string_view key, const Json& value) &;
  Json&& add(std::string_view key, const Json& value) && { return std::move(add(key, value)); }
  /// To an array.
  Json& push(const Json& value);

  std::string text() const;

 private:
  Json(char open, char close) : open_(open), close_(close) {}

  void begin_member();
  void append_to(std::string& out) const;

  /// A scalar, or the members with a comma and a line break between them.
  std::string text_;
  char open_ = 0;
  char close_ = 0;
};

}  // namespace heddle
