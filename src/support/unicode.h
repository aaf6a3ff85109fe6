// Users' text is any bytes. Whatever shows it must know where its characters are.
#pragma once

#include <cstdint>
#include <string_view>

namespace heddle {

struct Character {
  uint32_t code = 0;
  /// 0 if the text does not start with well-formed UTF-8.
  size_t bytes = 0;
};

/// `text` is not empty.
Character first_character(std::string_view text);

/// Whether a terminal would act on it, or let it reorder or hide other text.
bool is_control(uint32_t code);

/// The columns that a terminal gives it: 0, 1 or 2. Unlike wcwidth, it needs no locale.
unsigned display_width(uint32_t code);

}  // namespace heddle
