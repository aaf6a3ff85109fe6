#include "ir/text/scanner.h"

#include "ir/text/syntax.h"
#include "support/text.h"

namespace heddle::ir {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_word_character(char c) { return c == '.' || (c != '-' && is_name_character(c)); }

void append_utf8(std::string& text, uint32_t code) {
  if (code < 0x80) {
    text += static_cast<char>(code);
    return;
  }
  const int continuations = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text += static_cast<char>((0xff80 >> continuations) | code >> (6 * continuations));
  for (int i = continuations - 1; i >= 0; --i) {
    text += static_cast<char>(0x80 | (code >> (6 * i) & 0x3f));
  }
}

/// Reads `\uXXXX` from the front of `text`.
std::optional<uint32_t> take_code_unit(std::string_view& text) {
  if (!text.starts_with("\\u") || text.size() < 6) return std::nullopt;
  const auto bytes = parse_hex(text.substr(2, 4));
  if (!bytes) return std::nullopt;
  text.remove_prefix(6);
  return (*bytes)[0] << 8 | (*bytes)[1];
}

/// Moves one of JSON's escapes from the front of `text` to `decoded`.
bool take_escape(std::string_view& text, std::string& decoded) {
  constexpr std::string_view kEscapes = "\"\\/bfnrt";
  constexpr std::string_view kMeanings = "\"\\/\b\f\n\r\t";
  if (text.size() >= 2 && kEscapes.find(text[1]) != std::string_view::npos) {
    decoded += kMeanings[kEscapes.find(text[1])];
    text.remove_prefix(2);
    return true;
  }
  auto code = take_code_unit(text);
  if (code && (*code & 0xfc00) == 0xd800) {
    const auto low = take_code_unit(text);
    if (!low || (*low & 0xfc00) != 0xdc00) return false;
    code = 0x10000 + ((*code & 0x3ff) << 10 | (*low & 0x3ff));
  }
  if (code) append_utf8(decoded, *code);
  return code.has_value();
}

}  // namespace

Scanner::Scanner(std::string_view text, std::string_view file)
    : text_(without_byte_order_mark(text)), file_(file) {
  skip_space();
}

void Scanner::skip_space() {
  while (!at_end()) {
    const char c = text_[offset_];
    if (c == ' ') {
      ++offset_;
    } else if (c == '\n' || (c == '\r' && at(offset_ + 1) != '\n')) {
      ++line_;
      line_start_ = ++offset_;
    } else if (c == '\t' || c == '\r' || c == '\f') {
      ++offset_;
    } else if (c == '/' && at(offset_ + 1) == '/') {
      while (!at_end() && peek() != '\n' && peek() != '\r') ++offset_;
    } else {
      return;
    }
  }
}

std::string_view Scanner::take(size_t length) {
  const std::string_view token = text_.substr(offset_, length);
  if (length == 0) return token;
  offset_ += length;
  previous_line_ = line_;
  if (peek() == ' ') ++offset_;
  if (peek() <= ' ' || peek() == '/') skip_space();
  return token;
}

size_t Scanner::word_length() const {
  size_t length = 0;
  while (is_word_character(at(offset_ + length))) ++length;
  return length;
}

bool Scanner::eat_rest(std::string_view token) {
  if (token.size() > 1 && !text_.substr(offset_).starts_with(token)) return false;
  // The `x` of a shape is a separator, although a word may follow it at once.
  if (is_word_character(token.front()) && token != "x" && word_length() != token.size()) {
    return false;
  }
  take(token.size());
  return true;
}

Status Scanner::expected_token(std::string_view token) const {
  return expected(fmt::format("'{}'", token));
}

Error Scanner::expected(std::string_view what) const {
  if (at_end()) return Error(location(), "expected {}, but the file ends", what);
  const auto byte = static_cast<uint8_t>(peek());
  if (byte < ' ' || byte > '~') {
    return Error(location(), "expected {}, but found the byte {:#04x}", what, byte);
  }
  constexpr size_t kMostShown = 40;
  size_t length = 1;
  const bool runs_on = is_word_character(peek()) || peek() == '%' || peek() == '@' || peek() == '^';
  while (runs_on && length < kMostShown && is_word_character(at(offset_ + length))) ++length;
  return Error(location(), "expected {}, but found '{}'", what, text_.substr(offset_, length));
}

std::string_view Scanner::word() { return take(word_length()); }

std::string_view Scanner::literal() {
  size_t length = peek() == '-' && at(offset_ + 1) != '>' ? 1 : 0;
  while (true) {
    const char c = at(offset_ + length);
    const bool in_exponent =
        (c == '-' || c == '+') && length > 0 && (at(offset_ + length - 1) | 0x20) == 'e';
    if (!is_word_character(c) && !in_exponent) return take(length);
    ++length;
  }
}

Result<int64_t> Scanner::integer() {
  if (!is_digit(peek()) && peek() != '-') return expected("an integer");
  const Position start = position();
  const std::string_view text = literal();
  if (const auto value = parse_integer(text)) return *value;
  return Error(location(start), "'{}' is not an integer of at most 64 bits", text);
}

Result<int64_t> Scanner::extent() {
  const Position start = position();
  size_t length = 0;
  while (is_digit(at(offset_ + length))) ++length;
  const auto value = parse_integer(take(length));
  if (value && *value >= 0) return *value;
  return Error(location(start), "the extent is too large");
}

Result<std::string_view> Scanner::name(char sigil) {
  if (peek() != sigil) {
    return expected(sigil == '%' ? "a %value" : sigil == '^' ? "a ^label" : "a @symbol");
  }
  const Position start = position();
  std::string_view text;
  if (sigil == '@' && at(offset_ + 1) == '"') {
    ++offset_;
    text = quoted_name_ = HEDDLE_TRY(string());
  } else {
    size_t end = offset_ + 1;
    while ((is_name_character(at(end)) || (sigil == '@' && at(end) == '.')) &&
           !(at(end) == '-' && at(end + 1) == '>')) {
      ++end;
    }
    text = take(end - offset_).substr(1);
  }
  if (text.empty()) return Error(location(start), "expected a name after '{}'", sigil);
  return text;
}

Result<std::string> Scanner::string() {
  if (peek() != '"') return expected("a string");
  std::string decoded;
  std::string_view rest = text_.substr(offset_ + 1);
  while (!rest.starts_with('"')) {
    if (rest.empty() || rest.front() == '\n') return Error(location(), "the string has no end");
    if (rest.front() != '\\') {
      decoded += rest.front();
      rest.remove_prefix(1);
    } else if (!take_escape(rest, decoded)) {
      return Error(location(), "the string has a malformed escape");
    }
  }
  take(text_.size() - rest.size() + 1 - offset_);
  return decoded;
}

}  // namespace heddle::ir
