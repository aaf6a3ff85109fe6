// Small pieces of text handling that several readers and writers share.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/bits.h"

namespace heddle {

std::string_view trim(std::string_view text);

/// Splits at each `separator`. Empty pieces are kept.
std::vector<std::string_view> split(std::string_view text, char separator);

template <typename Texts>
std::string join(const Texts& texts, std::string_view separator) {
  std::string joined;
  std::string_view gap;
  for (const auto& text : texts) {
    joined.append(gap).append(text);
    gap = separator;
  }
  return joined;
}

std::string_view without_byte_order_mark(std::string_view text);

/// Reads a whole decimal or `0x` number with an optional sign. Values from 2^63 to 2^64 - 1 wrap.
std::optional<int64_t> parse_integer(std::string_view text);

/// Two hexadecimal digits a byte.
std::string to_hex(ByteSpan bytes);
std::optional<Bytes> parse_hex(std::string_view text);

/// `text` in double quotes, with JSON's escapes.
std::string quote(std::string_view text);

}  // namespace heddle
