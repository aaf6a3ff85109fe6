// Reads the pieces of one line of assembly: words, punctuation and sums of numbers and symbols.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/error.h"

namespace heddle::machine {

/// A constant plus or minus symbols, whose values are known only when all lines have been read.
struct Expression {
  struct Term {
    std::string_view symbol;
    bool negated;
    uint32_t column;
  };

  int64_t constant = 0;
  std::vector<Term> terms;
  uint32_t column = 0;
};

/// Blanks out `//` and `/* */` comments, lines that start with `#`, and quoted strings. Everything
/// else keeps its line and column.
Result<std::string> without_comments(std::string_view source, const std::string& file);

/// Every function first skips blanks. Errors have no place: that is `column()`.
class LineScanner {
 public:
  explicit LineScanner(std::string_view line) : line_(line) {}

  uint32_t column();
  bool at_end();
  bool next_is(char symbol);
  /// Moves past `symbol` if it comes next.
  bool take(char symbol);
  /// Letters, digits, `_`, and any of `extra`. Empty if something else comes next.
  std::string_view take_word(std::string_view extra = "");
  std::string_view take_symbol() { return take_word(".$"); }
  Result<Expression> take_expression();

 private:
  void skip_blanks();
  Status add_sum(Expression& expression, bool negated, unsigned depth);
  Status add_term(Expression& expression, bool negated, unsigned depth);

  std::string_view line_;
  size_t position_ = 0;
};

std::string to_lower(std::string_view text);

}  // namespace heddle::machine
