#include "machine/core/instruction.h"

namespace heddle::machine {
namespace {

/// Spreads the low bits of `value` over the set bits of `mask`.
uint64_t deposit(uint64_t value, uint64_t mask) {
  uint64_t bits = 0;
  for (; mask != 0; mask &= mask - 1, value >>= 1) {
    if ((value & 1) != 0) bits |= mask & -mask;
  }
  return bits;
}

/// The inverse of `deposit`.
uint32_t extract(uint64_t bits, uint64_t mask) {
  uint32_t value = 0;
  for (unsigned position = 0; mask != 0; mask &= mask - 1, ++position) {
    if ((bits & mask & -mask) != 0) value |= uint32_t{1} << position;
  }
  return value;
}

/// The operand that shares the field of an earlier one, which must be valid.
Operand selected_operand(const Instruction& instruction, const OperandInfo& operand) {
  const OperandClass leader = info(instruction.form).operands[operand.field].operand_class;
  const int32_t code = *encode_operand(leader, instruction.operands[operand.field]);
  return *decode_operand(operand.operand_class, code);
}

std::optional<Instruction> decode_as(Form form, uint64_t bits) {
  const FormInfo& own = info(form);
  Instruction instruction{form};
  for (unsigned index = 0; index < own.shown_count; ++index) {
    const OperandInfo& operand = own.operands[index];
    const auto value =
        decode_operand(operand.operand_class, extract(bits, own.field_masks[operand.field]));
    if (!value) return std::nullopt;
    instruction.operands[index] = *value;
  }
  return instruction;
}

std::string operand_text(OperandClass operand_class, Operand operand) {
  if (!is_immediate(operand_class)) return name_of(operand.reg());
  const bool is_address_like = operand_class == OperandClass::kProgramAddress ||
                               (operand_class == OperandClass::kSigned32 && operand.value > 0xfff);
  return is_address_like ? fmt::format("{:#x}", operand.value) : std::to_string(operand.value);
}

}  // namespace

Operand operand_of(const Instruction& instruction, unsigned index) {
  const FormInfo& form = info(instruction.form);
  if (index < form.shown_count) return instruction.operands[index];
  const OperandInfo& operand = form.operands[index];
  return operand.field < 0 ? operand.fixed : selected_operand(instruction, operand);
}

Result<uint64_t> encode_instruction(const Instruction& instruction) {
  const FormInfo& form = info(instruction.form);
  uint64_t bits = form.match;
  for (int index = 0; index < form.shown_count; ++index) {
    const OperandInfo& operand = form.operands[index];
    const Operand given = instruction.operands[index];
    const auto code = encode_operand(operand.operand_class, given);
    if (!code) {
      return Error("'{}' takes {}, not {}", form.mnemonic(), describe(operand.operand_class),
                   operand_text(operand.operand_class, given));
    }
    if (operand.field != index && selected_operand(instruction, operand) != given) {
      return Error("'{}' takes {} with {}, not {}", form.mnemonic(),
                   name_of(selected_operand(instruction, operand).reg()),
                   name_of(instruction.operands[operand.field].reg()), name_of(given.reg()));
    }
    bits |= deposit(static_cast<uint32_t>(*code), form.field_masks[index]);
  }
  return bits;
}

std::optional<Instruction> decode_instruction(Slot slot, uint64_t bits) {
  for (unsigned index = 0; index < kFormCount; ++index) {
    const auto form = static_cast<Form>(index);
    const FormInfo& candidate = info(form);
    if (candidate.slot != slot || (bits & candidate.mask) != candidate.match) continue;
    if (const auto instruction = decode_as(form, bits)) return instruction;
  }
  return std::nullopt;
}

std::string to_text(const Instruction& instruction) {
  const FormInfo& form = info(instruction.form);
  std::string text;
  for (size_t position = 0; position < form.syntax.size(); ++position) {
    if (form.syntax[position] == '$') {
      const size_t index = form.syntax[++position] - 'a';
      text += operand_text(form.operands[index].operand_class, instruction.operands[index]);
    } else {
      text += form.syntax[position];
    }
  }
  return text;
}

}  // namespace heddle::machine
