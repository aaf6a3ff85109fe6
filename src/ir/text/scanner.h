// Cuts IR text into tokens on demand. There is no token stream, because what a token is depends on
// where it stands: in a shape, `0x4` is a zero, a separator and a four.
#pragma once

#include <string>
#include <string_view>

#include "support/error.h"

namespace heddle::ir {

/// Always rests at the start of a token, past white space and comments.
class Scanner {
 public:
  struct Position {
    uint32_t line;
    uint32_t column;
  };

  Scanner(std::string_view text, std::string_view file);

  bool at_end() const { return offset_ == text_.size(); }
  /// The next character, or zero at the end.
  char peek() const { return at(offset_); }
  /// Whether the next token lies on the same line as the one before it.
  bool on_same_line() const { return line_ == previous_line_; }
  Position position() const { return {line_, static_cast<uint32_t>(offset_ - line_start_ + 1)}; }
  Location location(Position where) const { return {std::string(file_), where.line, where.column}; }
  Location location() const { return location(position()); }

  /// Takes `token` if it is next. A keyword must not run on into a longer word.
  bool eat(std::string_view token) { return peek() == token.front() && eat_rest(token); }
  Status expect(std::string_view token) { return eat(token) ? Status() : expected_token(token); }
  /// "expected `what`, but found ...", here.
  Error expected(std::string_view what) const;

  /// Letters, digits, `_` and `.`; empty if none is next.
  std::string_view word();
  /// The text of a number, `true`, `inf` or the like; empty if none is next.
  std::string_view literal();
  Result<int64_t> integer();
  /// Decimal digits alone.
  Result<int64_t> extent();
  /// The name after `%`, `^` or `@`. A symbol may be a string. Good until the next name.
  Result<std::string_view> name(char sigil);
  Result<std::string> string();

 private:
  char at(size_t offset) const { return offset < text_.size() ? text_[offset] : '\0'; }
  bool eat_rest(std::string_view token);
  Status expected_token(std::string_view token) const;
  size_t word_length() const;
  std::string_view take(size_t length);
  void skip_space();

  std::string_view text_;
  std::string_view file_;
  std::string quoted_name_;
  size_t offset_ = 0;
  size_t line_start_ = 0;
  uint32_t line_ = 1;
  uint32_t previous_line_ = 1;
};

}  // namespace heddle::ir
