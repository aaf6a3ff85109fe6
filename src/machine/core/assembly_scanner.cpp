#include "machine/core/assembly_scanner.h"

#include <algorithm>

#include "support/text.h"

namespace heddle::machine {
namespace {

constexpr unsigned kMaxNesting = 32;
/// Far past any operand, and small enough that no sum in a file can overflow.
constexpr int64_t kMaxNumber = int64_t{1} << 36;

bool is_blank(char symbol) { return symbol == ' ' || (symbol >= '\t' && symbol <= '\r'); }
bool is_digit(char symbol) { return symbol >= '0' && symbol <= '9'; }
bool is_upper(char symbol) { return symbol >= 'A' && symbol <= 'Z'; }

bool is_in_word(char symbol) {
  return is_digit(symbol) || is_upper(symbol) || (symbol >= 'a' && symbol <= 'z') || symbol == '_';
}

/// A lone CR ends a line, and text copied from a web page has no-break spaces.
std::string with_plain_blanks(std::string_view text) {
  std::string plain(text);
  for (size_t position = 0; position < text.size(); ++position) {
    const std::string_view rest = text.substr(position);
    if (rest.starts_with('\r') && !rest.starts_with("\r\n")) plain[position] = '\n';
    if (rest.starts_with("\u00a0")) plain.replace(position, 2, "  ");
  }
  return plain;
}

}  // namespace

Result<std::string> without_comments(std::string_view source, const std::string& file) {
  const std::string plain = with_plain_blanks(source);
  const std::string_view text = plain;
  std::string clean(text);
  bool at_line_start = true;
  for (size_t position = 0; position < text.size();) {
    const std::string_view rest = text.substr(position);
    size_t length = 0;
    if (rest.starts_with("/*")) {
      length = rest.find("*/", 2);
      if (length == std::string_view::npos) {
        const auto line = std::ranges::count(text.substr(0, position), '\n') + 1;
        const size_t column = position - (text.rfind('\n', position) + 1) + 1;
        return Error(Location{file, static_cast<uint32_t>(line), static_cast<uint32_t>(column)},
                     "this comment never ends");
      }
      length += 2;
    } else if (rest.starts_with("//") || (at_line_start && rest[0] == '#')) {
      length = std::min(rest.find('\n'), rest.size());
    } else if (rest[0] == '"') {
      // The quotes stay, so that a string is still an error where it does not belong.
      const size_t end = std::min(rest.find_first_of("\"\n", 1), rest.size());
      std::fill_n(&clean[position + 1], end - 1, ' ');
      position += end + (rest.substr(end).starts_with('"') ? 1 : 0);
      at_line_start = false;
    } else {
      at_line_start = rest[0] == '\n' || (at_line_start && is_blank(rest[0]));
      ++position;
    }
    for (; length > 0; --length, ++position) {
      if (clean[position] != '\n') clean[position] = ' ';
    }
  }
  return clean;
}

void LineScanner::skip_blanks() {
  while (position_ < line_.size() && is_blank(line_[position_])) ++position_;
}

uint32_t LineScanner::column() {
  skip_blanks();
  return position_ + 1;
}

bool LineScanner::at_end() { return column() > line_.size(); }

bool LineScanner::next_is(char symbol) { return !at_end() && line_[position_] == symbol; }

bool LineScanner::take(char symbol) {
  if (!next_is(symbol)) return false;
  ++position_;
  return true;
}

std::string_view LineScanner::take_word(std::string_view extra) {
  skip_blanks();
  const size_t start = position_;
  while (position_ < line_.size() &&
         (is_in_word(line_[position_]) || extra.find(line_[position_]) != std::string_view::npos)) {
    ++position_;
  }
  return line_.substr(start, position_ - start);
}

Result<Expression> LineScanner::take_expression() {
  Expression expression{.column = column()};
  HEDDLE_TRY(add_sum(expression, false, 0));
  return expression;
}

Status LineScanner::add_sum(Expression& expression, bool negated, unsigned depth) {
  do {
    HEDDLE_TRY(add_term(expression, negated, depth));
  } while (next_is('+') || next_is('-'));
  return {};
}

Status LineScanner::add_term(Expression& expression, bool negated, unsigned depth) {
  if (depth > kMaxNesting) return Error("an expression nests at most {} deep", kMaxNesting);
  if (take('+')) return add_term(expression, negated, depth + 1);
  if (take('-')) return add_term(expression, !negated, depth + 1);
  if (take('(')) {
    HEDDLE_TRY(add_sum(expression, negated, depth + 1));
    if (!take(')')) return Error("expected ')'");
    return {};
  }
  const uint32_t start = column();
  const std::string_view word = take_symbol();
  if (word.empty()) return Error("expected a number or a label");
  if (!is_digit(word[0])) {
    expression.terms.push_back({word, negated, start});
    return {};
  }
  const auto number = parse_integer(to_lower(word));
  if (!number || *number < 0 || *number > kMaxNumber) {
    position_ = start - 1;
    return Error("'{}' is no decimal or hexadecimal number of 32 bits", word);
  }
  expression.constant += negated ? -*number : *number;
  return {};
}

std::string to_lower(std::string_view text) {
  std::string lower(text);
  for (char& symbol : lower) {
    if (is_upper(symbol)) symbol += 'a' - 'A';
  }
  return lower;
}

}  // namespace heddle::machine
