#include "machine/core/assembler.h"

#include <algorithm>

#include "machine/core/bundle.h"
#include "machine/core/instruction_parser.h"
#include "support/text.h"

namespace heddle::machine {
namespace {

/// These describe an object file, and change nothing in a bare program.
constexpr std::string_view kIgnoredDirectives[] = {
    ".addrsig", ".addrsig_sym", ".file",    ".global", ".globl", ".hidden", ".ident",
    ".loc",     ".local",       ".section", ".size",   ".text",  ".type",   ".weak"};

/// A bundle's length does not depend on its immediates. So one pass over the text places every
/// bundle and label, and a second over the bundles fills in the values.
class Assembler {
 public:
  explicit Assembler(const std::string& file) : file_(file) {}

  Result<Assembly> run(std::string_view text) {
    for (size_t start = 0; start <= text.size();) {
      const size_t end = std::min(text.find('\n', start), text.size());
      ++line_;
      LineScanner scanner(text.substr(start, end - start));
      Status status = read_line(scanner);
      if (!status.ok()) return status.take_error().at(place(scanner.column()));
      start = end + 1;
    }
    Assembly assembly;
    for (const PlacedBundle& bundle : bundles_) {
      line_ = bundle.line;
      assembly.bytes.resize(bundle.address);  // Zeros are nops.
      assembly.lines.push_back({bundle.address, line_, bundle.instructions[0].column});
      HEDDLE_TRY(encode(bundle, assembly.bytes));
    }
    assembly.bytes.resize(address_);
    return assembly;
  }

 private:
  struct PlacedBundle {
    uint32_t address;
    uint32_t line;
    std::vector<ParsedInstruction> instructions;
  };

  struct Symbol {
    int64_t value;
    uint32_t line;
    uint32_t column;
  };

  Status read_line(LineScanner& scanner) {
    while (!scanner.at_end()) {
      const uint32_t column = scanner.column();
      LineScanner after = scanner;
      const std::string_view word = after.take_symbol();
      if (!word.empty() && after.take(':')) {
        HEDDLE_TRY(define(word, address_, column));
        scanner = after;
      } else if (word.starts_with('.')) {
        scanner = after;
        return read_directive(to_lower(word), column, scanner);
      } else {
        return read_bundle(scanner);
      }
    }
    return {};
  }

  Status read_directive(const std::string& name, uint32_t column, LineScanner& scanner) {
    if (name.starts_with(".cfi_") || std::ranges::count(kIgnoredDirectives, name) != 0) return {};
    if (name == ".p2align" || name == ".balign") {
      const Location argument = place(scanner.column());
      int64_t alignment = HEDDLE_TRY(read_known_value(scanner));
      if (name == ".p2align") alignment = alignment >= 0 && alignment < 32 ? 1L << alignment : 0;
      if (alignment > kMaxAssemblyBytes || !std::has_single_bit<uint64_t>(alignment)) {
        return Error(argument, "an alignment is a power of two, at most {}", kMaxAssemblyBytes);
      }
      address_ = align_up(address_, alignment);
    } else if (name == ".set" || name == ".equ") {
      const std::string_view symbol = scanner.take_symbol();
      if (symbol.empty() || !scanner.take(',')) return Error("expected a name, ',' and a value");
      HEDDLE_TRY(define(symbol, HEDDLE_TRY(read_known_value(scanner)), column));
    } else {
      return Error(place(column), "unsupported directive '{}'", name);
    }
    if (!scanner.at_end()) return Error("expected the end of the line");
    return {};
  }

  Status read_bundle(LineScanner& scanner) {
    PlacedBundle placed{address_, line_};
    Bundle bundle;
    SlotSet slots = 0;
    do {
      placed.instructions.push_back(HEDDLE_TRY(parser_.parse(scanner)));
      bundle.push_back(placed.instructions.back().instruction);
      slots = HEDDLE_TRY(located(slots_of(bundle), placed.instructions.back().column));
    } while (scanner.take(';') && !scanner.at_end());

    address_ += shortest_length(slots);
    if (address_ > kMaxAssemblyBytes) {
      return Error(place(1), "a program has at most {} bytes", kMaxAssemblyBytes);
    }
    bundles_.push_back(std::move(placed));
    return {};
  }

  Result<int64_t> read_known_value(LineScanner& scanner) const {
    return evaluate(HEDDLE_TRY(scanner.take_expression()));
  }

  Status define(std::string_view name, int64_t value, uint32_t column) {
    if (name[0] >= '0' && name[0] <= '9') {
      return Error(place(column), "a label cannot start with a digit");
    }
    const auto [entry, is_new] = symbols_.try_emplace(name, Symbol{value, line_, column});
    if (is_new) return {};
    return Error(place(column), "'{}' is defined twice", name)
        .note({file_, entry->second.line, entry->second.column}, "first defined here");
  }

  Result<int64_t> evaluate(const Expression& expression) const {
    int64_t value = expression.constant;
    for (const Expression::Term& term : expression.terms) {
      const auto symbol = symbols_.find(term.symbol);
      if (symbol == symbols_.end()) {
        return Error(place(term.column), "'{}' is not defined", term.symbol)
            .hint(fmt::format("add a label, or a line such as '.set {}, 0x71000'", term.symbol));
      }
      value += term.negated ? -symbol->second.value : symbol->second.value;
    }
    if (value < INT32_MIN || value > UINT32_MAX) {
      return Error(place(expression.column), "{} does not fit in 32 bits", value);
    }
    return value;
  }

  Result<Instruction> resolve(const ParsedInstruction& parsed) const {
    Instruction instruction = parsed.instruction;
    const FormInfo& form = info(instruction.form);
    for (const auto& [index, expression] : parsed.immediates) {
      const int64_t value = HEDDLE_TRY(evaluate(expression));
      const OperandClass operand_class = form.operands[index].operand_class;
      if (operand_class != OperandClass::kSigned32 && !allows(operand_class, value)) {
        return Error(place(expression.column), "'{}' takes {}, not {}", form.mnemonic(),
                     describe(operand_class), value);
      }
      instruction.operands[index] = static_cast<int32_t>(value);
    }
    HEDDLE_TRY(located(encode_instruction(instruction), parsed.column));
    return instruction;
  }

  Status encode(const PlacedBundle& placed, Bytes& bytes) const {
    Bundle bundle;
    for (const ParsedInstruction& parsed : placed.instructions) {
      bundle.push_back(HEDDLE_TRY(resolve(parsed)));
    }
    return encode_bundle(bundle, bytes);
  }

  template <typename T>
  Result<T> located(Result<T> result, uint32_t column) const {
    if (result.ok()) return result;
    return result.take_error().at(place(column));
  }

  Location place(uint32_t column) const { return {file_, line_, column}; }

  const std::string& file_;
  InstructionParser parser_;
  uint32_t line_ = 0;
  uint32_t address_ = 0;
  std::vector<PlacedBundle> bundles_;
  std::unordered_map<std::string_view, Symbol> symbols_;
};

}  // namespace

Result<Assembly> assemble(std::string_view text, const std::string& file) {
  const std::string clean = HEDDLE_TRY(without_comments(without_byte_order_mark(text), file));
  return Assembler(file).run(clean);
}

Result<std::string> disassemble(ByteSpan bytes, Listing listing) {
  std::string text;
  for (size_t address = 0; address < bytes.size(); address += bundle_length(bytes[address])) {
    const auto bundle = decode_bundle(bytes.subspan(address));
    if (!bundle.ok()) return Error("at {:#06x}: {}", address, bundle.error().message());
    if (listing == Listing::kBare) {
      text += to_text(*bundle) + '\n';
    } else {
      text += fmt::format("  {:<75} // {:04x}: {}\n", to_text(*bundle), address,
                          to_hex(bytes.subspan(address, bundle_length(bytes[address]))));
    }
  }
  return text;
}

}  // namespace heddle::machine
