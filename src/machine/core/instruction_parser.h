// Finds the form that an instruction's text stands for.
//
// Many forms share a mnemonic. They differ in punctuation or in the registers that they take, never
// in the size of an immediate, so the form is known before any label is. When none fits, the forms
// that got furthest say what they expected.
#pragma once

#include <unordered_map>

#include "machine/core/assembly_scanner.h"
#include "machine/core/instruction.h"

namespace heddle::machine {

struct ParsedInstruction {
  struct Immediate {
    unsigned operand;
    Expression expression;
  };

  /// Its immediates are not filled in.
  Instruction instruction;
  std::vector<Immediate> immediates;
  uint32_t column = 0;
};

class InstructionParser {
 public:
  InstructionParser();

  /// Reads up to a `;` or the line's end. An error leaves `scanner` at its cause.
  Result<ParsedInstruction> parse(LineScanner& scanner) const;

 private:
  std::unordered_map<std::string_view, std::vector<Form>> forms_by_mnemonic_;
};

}  // namespace heddle::machine
