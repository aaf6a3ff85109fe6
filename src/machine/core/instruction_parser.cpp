#include "machine/core/instruction_parser.h"

#include <algorithm>

#include "support/spelling.h"

namespace heddle::machine {
namespace {

constexpr size_t kMaxMnemonicShown = 40;

/// Walks along one form's syntax and the text together.
class Matcher {
 public:
  Matcher(Form form, const LineScanner& text)
      : form_(info(form)), syntax_(form_.syntax), text_(text) {
    parsed_.instruction.form = form;
    syntax_.remove_prefix(form_.mnemonic().size());
  }

  /// On a mismatch, `text()` is at its start and `complaint()` says what is wrong.
  bool match() {
    while (!syntax_.empty()) {
      if (!match_piece()) return false;
    }
    return text_.at_end() || text_.next_is(';') || expected("';' or the end of the line");
  }

  LineScanner& text() { return text_; }
  ParsedInstruction& parsed() { return parsed_; }
  const std::string& complaint() const { return complaint_; }
  /// Whether the complaint names what could have come, so that it can be joined with others.
  bool is_expectation() const { return is_expectation_; }

 private:
  bool match_piece() {
    const char symbol = syntax_[0];
    if (symbol == '$') return match_operand(consume(2)[1] - 'a');
    if (symbol >= '0' && symbol <= '9') return match_number(consume(1)[0] - '0');
    if (symbol >= 'a' && symbol <= 'z') {
      return match_word(consume(std::min(syntax_.find_first_of(" ,[]+"), syntax_.size())));
    }
    consume(1);
    return symbol == ' ' || text_.take(symbol) || expected(fmt::format("'{}'", symbol));
  }

  bool match_word(std::string_view word) {
    LineScanner after = text_;
    if (to_lower(after.take_word(":")) != word) return expected(std::string(word));
    text_ = after;
    return true;
  }

  bool match_number(int number) {
    LineScanner after = text_;
    const auto value = after.take_expression();
    if (!value.ok() || !value->terms.empty() || value->constant != number) {
      return expected(std::to_string(number));
    }
    text_ = after;
    return true;
  }

  bool match_operand(unsigned index) {
    const OperandClass operand_class = form_.operands[index].operand_class;
    if (is_immediate(operand_class)) {
      text_.take('#');  // The vendor's compiler writes two before the address of a global.
      auto value = text_.take_expression();
      if (value.ok()) parsed_.immediates.push_back({index, value.take()});
      if (!value.ok()) complaint_ = value.error().message();
      return value.ok();
    }
    Operand& operand = parsed_.instruction.operands[index];
    if (index < seen_operands_) return match_word(name_of(operand.reg()));

    LineScanner after = text_;
    const auto reg = find_register(to_lower(after.take_word(":")));
    if (!reg || !allows(operand_class, *reg)) return expected(describe(operand_class));
    text_ = after;
    operand = *reg;
    seen_operands_ = index + 1;
    return true;
  }

  std::string_view consume(size_t length) {
    const std::string_view piece = syntax_.substr(0, length);
    syntax_.remove_prefix(length);
    return piece;
  }

  bool expected(std::string what) {
    complaint_ = std::move(what);
    is_expectation_ = true;
    return false;
  }

  const FormInfo& form_;
  std::string_view syntax_;
  LineScanner text_;
  ParsedInstruction parsed_;
  unsigned seen_operands_ = 0;
  std::string complaint_;
  bool is_expectation_ = false;
};

Error explain(std::string_view mnemonic, std::vector<Matcher>& failures, LineScanner& scanner) {
  for (Matcher& failure : failures) {
    if (failure.text().column() > scanner.column()) scanner = failure.text();
  }
  std::vector<std::string_view> expectations;
  std::string joined;
  for (Matcher& failure : failures) {
    if (failure.text().column() != scanner.column()) continue;
    if (!failure.is_expectation()) return Error("{}", failure.complaint());
    if (std::ranges::count(expectations, failure.complaint()) != 0) continue;
    joined += (expectations.empty() ? "" : ", or ") + failure.complaint();
    expectations.push_back(failure.complaint());
  }
  return Error("'{}' expects {} here", mnemonic, joined);
}

}  // namespace

InstructionParser::InstructionParser() {
  for (unsigned index = 0; index < kFormCount; ++index) {
    const auto form = static_cast<Form>(index);
    forms_by_mnemonic_[info(form).mnemonic()].push_back(form);
  }
}

Result<ParsedInstruction> InstructionParser::parse(LineScanner& scanner) const {
  const uint32_t column = scanner.column();
  LineScanner operands = scanner;
  const std::string mnemonic = to_lower(operands.take_symbol());
  if (mnemonic.empty()) return Error("expected an instruction");
  const auto forms = forms_by_mnemonic_.find(mnemonic);
  if (forms == forms_by_mnemonic_.end()) {
    std::vector<std::string_view> known;
    for (const auto& entry : forms_by_mnemonic_) known.emplace_back(entry.first);
    std::ranges::sort(known);
    return Error("unknown instruction '{}'", mnemonic.substr(0, kMaxMnemonicShown))
        .hint(suggest(mnemonic, known));
  }
  std::vector<Matcher> failures;
  for (const Form form : forms->second) {
    Matcher matcher(form, operands);
    if (matcher.match()) {
      scanner = matcher.text();
      matcher.parsed().column = column;
      return std::move(matcher.parsed());
    }
    failures.push_back(std::move(matcher));
  }
  return explain(mnemonic, failures, scanner);
}

}  // namespace heddle::machine
