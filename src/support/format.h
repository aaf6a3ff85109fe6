// The format strings of printf. A device only records a format's arguments; the host makes the
// text, so the compiler, the interpreter and the loader must agree on what a format takes.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "support/error.h"

namespace heddle {

class Format {
 public:
  /// As C passes it, on a host whose `long` has 64 bits. `%p` takes the address as a kLong.
  enum class Argument : uint8_t { kInt, kLong, kDouble, kString };

  /// A number's bits, or a string's text.
  struct Value {
    uint64_t bits = 0;
    std::string text;
  };

  /// No width or precision is greater. One that an argument gives is cut to it.
  static constexpr int kMaxWidth = 4096;

  /// Takes all of C's conversions but `%n`, wide characters and `long double`.
  static Result<Format> parse(std::string_view text);

  const std::vector<Argument>& arguments() const { return arguments_; }

  /// For a kString argument, how many of its bytes may be read if no zero comes first.
  struct Precision {
    std::optional<int> fixed;
    /// The argument before the string gives it, unless that is negative.
    bool is_argument = false;
  };
  Precision precision_of(size_t argument) const;

  /// Takes one value for each argument.
  std::string apply(std::span<const Value> values) const;

 private:
  /// Plain text, and then a conversion unless `letter` is zero.
  struct Piece {
    std::string text;
    char letter = 0;
    std::string flags;
    int width = 0;
    bool width_is_argument = false;
    Precision precision;
    unsigned integer_bits = 32;
    /// The one that is converted.
    size_t argument = 0;
  };

  Status parse_conversion(std::string_view& rest, Piece& piece);
  static std::string convert(const Piece& piece, std::span<const Value> values);

  std::vector<Piece> pieces_;
  std::vector<Argument> arguments_;
};

}  // namespace heddle
