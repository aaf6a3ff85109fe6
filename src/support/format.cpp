#include "support/format.h"

#include <algorithm>
#include <bit>
#include <cstdio>

#include "support/bits.h"

namespace heddle {
namespace {

constexpr size_t kMaxConversions = 8192;

bool eat(std::string_view& rest, std::string_view token) {
  if (!rest.starts_with(token)) return false;
  rest.remove_prefix(token.size());
  return true;
}

/// Takes the longest start of `rest` that is made of `letters`.
std::string_view take_any(std::string_view& rest, std::string_view letters) {
  const std::string_view taken = rest.substr(0, rest.find_first_not_of(letters));
  rest.remove_prefix(taken.size());
  return taken;
}

Result<int> take_width(std::string_view& rest) {
  int width = 0;
  for (const char digit : take_any(rest, "0123456789")) {
    width = width * 10 + (digit - '0');
    if (width > Format::kMaxWidth) {
      return Error("a width or precision of a format may be at most {}", Format::kMaxWidth);
    }
  }
  return width;
}

bool is_one_of(char letter, std::string_view letters) {
  return letters.find(letter) != std::string_view::npos;
}

/// The C library's own conversion. `conversion` has a `*` for the width and for the precision.
std::string convert_with(const std::string& conversion, int width, int precision, auto value) {
  std::string text(std::snprintf(nullptr, 0, conversion.c_str(), width, precision, value), '\0');
  std::snprintf(text.data(), text.size() + 1, conversion.c_str(), width, precision, value);
  return text;
}

}  // namespace

Result<Format> Format::parse(std::string_view text) {
  Format format;
  while (!text.empty()) {
    if (format.pieces_.size() > kMaxConversions) {
      return Error("a format may have at most {} conversions", kMaxConversions);
    }
    Piece& piece = format.pieces_.emplace_back();
    piece.text = text.substr(0, text.find('%'));
    text.remove_prefix(piece.text.size());
    if (eat(text, "%%")) {
      piece.text += '%';
    } else if (!text.empty()) {
      HEDDLE_TRY(format.parse_conversion(text, piece));
    }
  }
  return format;
}

Status Format::parse_conversion(std::string_view& rest, Piece& piece) {
  const std::string_view start = rest;
  rest.remove_prefix(1);
  piece.flags = take_any(rest, "-+ #0");
  piece.width_is_argument = eat(rest, "*");
  if (piece.width_is_argument) {
    arguments_.push_back(Argument::kInt);
  } else {
    piece.width = HEDDLE_TRY(take_width(rest));
  }
  if (eat(rest, ".*")) {
    piece.precision.is_argument = true;
    arguments_.push_back(Argument::kInt);
  } else if (eat(rest, ".")) {
    piece.precision.fixed = HEDDLE_TRY(take_width(rest));
  }
  const std::string_view length = take_any(rest, "hlLjzt");
  if (rest.empty()) return Error("the format ends in the middle of '{}'", start);
  piece.letter = rest.front();
  rest.remove_prefix(1);
  piece.argument = arguments_.size();

  const bool is_long = length == "ll" || (length.size() == 1 && is_one_of(length[0], "ljzt"));
  const bool is_short = length == "h" || length == "hh";
  if (is_one_of(piece.letter, "diouxX") && (length.empty() || is_long || is_short)) {
    piece.integer_bits = is_long ? 64 : 32 >> length.size();
    arguments_.push_back(is_long ? Argument::kLong : Argument::kInt);
  } else if (is_one_of(piece.letter, "fFeEgGaA") && (length.empty() || length == "l")) {
    arguments_.push_back(Argument::kDouble);
  } else if (is_one_of(piece.letter, "csp") && length.empty()) {
    arguments_.push_back(piece.letter == 'c'   ? Argument::kInt
                         : piece.letter == 's' ? Argument::kString
                                               : Argument::kLong);
  } else {
    return Error("the format has '{}', which is not a conversion that heddle can print",
                 start.substr(0, start.size() - rest.size()));
  }
  return {};
}

Format::Precision Format::precision_of(size_t argument) const {
  const auto converts = [&](const Piece& piece) {
    return piece.letter != 0 && piece.argument == argument;
  };
  return std::ranges::find_if(pieces_, converts)->precision;
}

std::string Format::convert(const Piece& piece, std::span<const Value> values) {
  const auto number_before = [&](size_t distance) {
    const auto number = static_cast<int32_t>(values[piece.argument - distance].bits);
    return std::clamp(number, -kMaxWidth, kMaxWidth);
  };
  const bool has_precision = piece.precision.is_argument;
  const int precision = has_precision ? number_before(1) : piece.precision.fixed.value_or(-1);
  const int width = piece.width_is_argument ? number_before(has_precision ? 2 : 1) : piece.width;
  const std::string start = "%" + piece.flags + "*.*";
  const Value& value = values[piece.argument];

  if (is_one_of(piece.letter, "csp")) {
    std::string text = value.text.substr(0, precision < 0 ? std::string::npos : precision);
    if (piece.letter == 'c') text.assign(1, static_cast<char>(value.bits));
    if (piece.letter == 'p') text = value.bits == 0 ? "(nil)" : fmt::format("{:#x}", value.bits);
    const std::string gap(std::max(std::abs(width) - static_cast<int>(text.size()), 0), ' ');
    return width < 0 || is_one_of('-', piece.flags) ? text + gap : gap + text;
  }
  if (is_one_of(piece.letter, "diouxX")) {
    const uint64_t bits = value.bits & low_mask(piece.integer_bits);
    const uint64_t sign = is_one_of(piece.letter, "di") ? 1ULL << (piece.integer_bits - 1) : 0;
    return convert_with(start + "ll" + piece.letter, width, precision,
                        static_cast<unsigned long long>((bits ^ sign) - sign));
  }
  return convert_with(start + piece.letter, width, precision, std::bit_cast<double>(value.bits));
}

std::string Format::apply(std::span<const Value> values) const {
  std::string text;
  for (const Piece& piece : pieces_) {
    text += piece.text;
    if (piece.letter != 0) text += convert(piece, values);
  }
  return text;
}

}  // namespace heddle
