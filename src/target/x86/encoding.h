// One machine instruction, as bytes and as text. Both come from its row of forms.def.
#pragma once

#include "target/x86/object.h"

namespace heddle::x86 {

/// What an `r/m` field names: a register, `base + index * scale + displacement`, or a symbol plus a
/// displacement.
struct Operand {
  Reg base = kNoReg;
  bool is_memory = false;
  Reg index = kNoReg;
  uint8_t scale = 1;
  int32_t displacement = 0;
  SymbolIndex symbol = kNoSymbol;
  /// The symbol's entry in the global offset table, in place of the symbol.
  bool is_table_entry = false;

  Operand() = default;
  Operand(Reg reg) : base(reg) {}  // NOLINT(google-explicit-constructor)

  static Operand memory(Reg base, int32_t displacement, Reg index = kNoReg, uint8_t scale = 1);
  static Operand at_symbol(SymbolIndex symbol, int32_t displacement);

  bool mentions(Reg reg) const { return base == reg || index == reg; }
};

/// Layout says which fields count.
struct Instruction {
  Opcode opcode;
  Reg reg = kNoReg;
  Operand rm;
  Reg other = kNoReg;
  /// For kBlend, the mask's register.
  int64_t immediate = 0;
};

constexpr size_t kMaxInstructionBytes = 15;

struct Encoded {
  uint8_t bytes[kMaxInstructionBytes];
  uint8_t size = 0;
  /// Where the four bytes of a symbol's displacement lie. They are left as zeros.
  uint8_t symbol_position = 0;

  /// The lowest `count` bytes of `value`.
  void add(uint64_t value, unsigned count = 1) {
    for (; count > 0; --count, value >>= 8) bytes[size++] = value;
  }
};

Encoded encode(const Instruction& instruction, Level level);
/// In AT&T syntax.
std::string to_text(const Instruction& instruction, const Object& object);

/// "%eax" for kRax and 4 bytes.
std::string register_name(Reg reg, unsigned bytes);

}  // namespace heddle::x86
