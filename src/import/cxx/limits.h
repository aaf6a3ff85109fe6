// A few lines of C++ can ask for any amount of work, and Clang bounds only some of it. These meters
// bound the rest: the depth of a statement's tree, and what macros and templates expand into.
#pragma once

#include <clang/Lex/Token.h>

#include <vector>

#include "support/error.h"

namespace clang {
class Decl;
class Preprocessor;
}  // namespace clang

namespace heddle::cxx {

struct LimitExceeded {
  Error error;
};

/// Clang and the importer recurse over statements and expressions. No tree is deeper than its
/// statement has tokens, and the stack, of which only the used pages are real, is sized for that.
constexpr uint32_t kMaxStatementTokens = 1 << 16;
constexpr size_t kStackBytes = size_t{768} << 20;

constexpr uint32_t kMaxMacroTokens = 1 << 21;
constexpr uint32_t kMaxTemplateInstances = 1 << 15;

/// Watches the tokens that the parser takes, and counts those of the statements that are open. An
/// `else` continues its statement, and each element of an initializer list counts by itself.
class StatementMeter {
 public:
  /// Says whether the limit still holds.
  bool add(const clang::Token& token);

 private:
  /// The inside of a pair of braces.
  struct Level {
    bool is_list = false;
    uint32_t parentheses = 0;
    uint32_t tokens = 0;
  };

  std::vector<Level> levels_{1};
  uint32_t total_ = 0;
  clang::tok::TokenKind previous_ = clang::tok::unknown;
};

/// Holds one source to the limits. Nothing can ask Clang to stop in the middle of an expansion, so
/// a runaway one throws a `LimitExceeded` through Clang, whose state is then of no further use.
class Limits {
 public:
  /// Must last as long as the preprocessor runs.
  explicit Limits(clang::Preprocessor& preprocessor);
  Limits(const Limits&) = delete;
  Limits& operator=(const Limits&) = delete;

  void count_macro_token(clang::SourceLocation location);
  void count_instance(const clang::Decl& instance);

 private:
  void watch(const clang::Token& token);

  clang::Preprocessor& preprocessor_;
  StatementMeter statement_;
  uint32_t parsed_tokens_ = 0;
  uint32_t macro_tokens_ = 0;
  uint32_t instances_ = 0;
};

}  // namespace heddle::cxx
