// What an instruction's operand may be, and the code that stands for it in the instruction's field.
//
// One register has different codes in different classes, and a code that names no register makes
// the bits a different instruction or none at all.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "machine/core/register.h"

namespace heddle::machine {

enum class OperandClass : uint8_t {
#define HEDDLE_REGISTER_CLASS(name, ...) name,
#define HEDDLE_IMMEDIATE_CLASS(name, ...) name,
#include "machine/core/operand_classes.inc"
#undef HEDDLE_REGISTER_CLASS
#undef HEDDLE_IMMEDIATE_CLASS
};

/// A register or an immediate; the class says which.
struct Operand {
  constexpr Operand() = default;
  constexpr Operand(Register named) : value(static_cast<int32_t>(named)) {}
  constexpr Operand(int32_t immediate) : value(immediate) {}

  constexpr Register reg() const { return static_cast<Register>(value); }
  bool operator==(const Operand&) const = default;

  int32_t value = 0;
};

bool is_immediate(OperandClass operand_class);

/// Whether the class has this register, or this immediate.
bool allows(OperandClass operand_class, Register reg);
bool allows(OperandClass operand_class, int64_t immediate);

/// The field's code, if the class allows the operand. A negative code is to be cut to the field.
std::optional<int32_t> encode_operand(OperandClass operand_class, Operand operand);

/// What a field holds, if it is a code of the class.
std::optional<Operand> decode_operand(OperandClass operand_class, uint32_t field);

/// For messages: "r0 to r31", "a multiple of 4 from -32 to 28".
std::string describe(OperandClass operand_class);

}  // namespace heddle::machine
