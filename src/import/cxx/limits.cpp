#include "import/cxx/limits.h"

#include <clang/Lex/Preprocessor.h>

#include "import/cxx/unit.h"

namespace heddle::cxx {
namespace {

using namespace clang;

bool is_start(const Token& token) {
  return token.is(tok::l_brace) || !tok::getPunctuatorSpelling(token.getKind());
}

/// A macro's name counts too, since it may expand to nothing.
class ExpansionCounter : public PPCallbacks {
 public:
  explicit ExpansionCounter(Limits& limits) : limits_(limits) {}

  void MacroExpands(const Token& name, const MacroDefinition&, SourceRange,
                    const MacroArgs*) override {
    limits_.count_macro_token(name.getLocation());
  }

 private:
  Limits& limits_;
};

}  // namespace

bool StatementMeter::add(const Token& token) {
  Level& level = levels_.back();
  const bool ends_element = previous_ == tok::comma && level.is_list;
  const bool ends_statement =
      previous_ == tok::semi || (previous_ == tok::r_brace && is_start(token));
  if (level.parentheses == 0 && (ends_element || ends_statement) && token.isNot(tok::kw_else)) {
    total_ -= std::exchange(level.tokens, 0);
  }
  ++level.tokens;
  ++total_;
  if (token.isOneOf(tok::l_paren, tok::l_square)) ++level.parentheses;
  if (token.isOneOf(tok::r_paren, tok::r_square) && level.parentheses > 0) --level.parentheses;
  if (token.is(tok::l_brace)) {
    const bool follows_declarator = previous_ == tok::equal || previous_ == tok::r_square ||
                                    previous_ == tok::identifier || previous_ == tok::greater;
    levels_.push_back({.is_list = follows_declarator || level.is_list});
  } else if (token.is(tok::r_brace) && levels_.size() > 1) {
    total_ -= level.tokens;
    levels_.pop_back();
  }
  if (token.is(tok::semi)) levels_.back().is_list = false;
  previous_ = token.getKind();
  return total_ <= kMaxStatementTokens;
}

Limits::Limits(Preprocessor& preprocessor) : preprocessor_(preprocessor) {
  preprocessor.addPPCallbacks(std::make_unique<ExpansionCounter>(*this));
  // Also the tokens of directives and of macros' arguments.
  preprocessor.setPreprocessToken(true);
  preprocessor.setTokenWatcher([this](const Token& token) { watch(token); });
}

void Limits::count_macro_token(SourceLocation location) {
  if (++macro_tokens_ <= kMaxMacroTokens) return;
  const SourceManager& sources = preprocessor_.getSourceManager();
  throw LimitExceeded{Error(locate(sources, sources.getExpansionLoc(location)),
                            "the macros of this source expand to more than {} tokens",
                            kMaxMacroTokens)};
}

void Limits::count_instance(const Decl& instance) {
  if (++instances_ <= kMaxTemplateInstances) return;
  throw LimitExceeded{Error(locate(preprocessor_.getSourceManager(), instance.getLocation()),
                            "this source needs more than {} instances of templates",
                            kMaxTemplateInstances)};
}

void Limits::watch(const Token& token) {
  if (token.getLocation().isMacroID()) count_macro_token(token.getLocation());
  const bool is_for_parser = preprocessor_.getTokenCount() != parsed_tokens_;
  if (!is_for_parser) return;
  ++parsed_tokens_;

  DiagnosticsEngine& diagnostics = preprocessor_.getDiagnostics();
  if (!diagnostics.hasErrorOccurred() && !statement_.add(token)) {
    diagnostics.Report(token.getLocation(),
                       diagnostics.getCustomDiagID(DiagnosticsEngine::Fatal,
                                                   "this statement has more than %0 tokens"))
        << kMaxStatementTokens;
  }
  // Only the first error is shown. Ending the input here is how the parser itself gives up.
  if (diagnostics.hasErrorOccurred()) const_cast<Token&>(token).setKind(tok::eof);
}

}  // namespace heddle::cxx
