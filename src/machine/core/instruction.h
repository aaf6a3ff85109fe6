// One instruction, and its bits within a slot.
#pragma once

#include <string>

#include "machine/core/form.h"
#include "support/error.h"

namespace heddle::machine {

/// For example `{Form::kAddImm, {Register::kR0 + 1, Register::kR0 + 2, -4}}`.
struct Instruction {
  Form form = Form::kNop;
  /// The operands that the syntax shows, each once: a, b, c... The others follow from them.
  std::array<Operand, kMaxShownOperands> operands{};

  bool operator==(const Instruction&) const = default;
};

/// Any operand, implied ones included, numbered as in FormInfo::operands.
Operand operand_of(const Instruction& instruction, unsigned index);

/// The slot's bits, or which operand its class does not allow.
Result<uint64_t> encode_instruction(const Instruction& instruction);

std::optional<Instruction> decode_instruction(Slot slot, uint64_t bits);

/// In the vendor's syntax.
std::string to_text(const Instruction& instruction);

}  // namespace heddle::machine
