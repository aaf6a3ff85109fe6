#include "target/x86/encoding.h"

#include <fmt/core.h>
#include <algorithm>

#include "support/text.h"

namespace heddle::x86 {
namespace {

constexpr uint8_t kOperandSizePrefix = 0x66;
constexpr uint8_t kRex = 0x40;
/// In `r/m` it announces a SIB byte, and as an index it means none.
constexpr unsigned kSib = 4;
/// As a base without a displacement, it means the instruction pointer.
constexpr unsigned kRipRelative = 5;

unsigned field_bytes(char width, Opcode opcode) {
  switch (width) {
    case 'b': return 1;
    case 'w': return 2;
    case 'l': return 4;
    case 'q': return 8;
    case 'x': return kXmmBytes;
    case 'y': return kYmmBytes;
    case '-': return 0;
    default: return opcode.bytes;
  }
}

unsigned number_of(Reg reg) { return reg == kNoReg ? 0 : reg & 15; }

/// Without a REX prefix, the numbers of %spl to %dil mean %ah to %bh.
bool is_new_byte_register(Reg reg, unsigned bytes) { return bytes == 1 && reg >= kRsp; }

unsigned immediate_bytes(const FormInfo& form, const Instruction& instruction) {
  if (form.immediate == Immediate::kNone) return 0;
  if (form.immediate == Immediate::kByte) return 1;
  if (form.immediate == Immediate::kShortest && fits_signed(instruction.immediate, 8)) return 1;
  return std::min<unsigned>(instruction.opcode.bytes, 4);
}

/// `extensions` has the bits R, X and B, as a REX prefix does.
void add_vex(Encoded& out, const FormInfo& form, const Instruction& instruction, bool sets_w,
             unsigned extensions) {
  const unsigned prefix = form.prefix == 0x66 ? 1 : form.prefix == 0xf3 ? 2 : form.prefix ? 3 : 0;
  const unsigned tail = (15 - number_of(instruction.other)) << 3 |
                        (instruction.opcode.bytes == kYmmBytes ? 4 : 0) | prefix;
  if (form.map == 1 && !sets_w && (extensions & 3) == 0) {
    out.add(0xc5);
    out.add((~extensions & 4) << 5 | tail);
  } else {
    out.add(0xc4);
    out.add((~extensions & 7) << 5 | form.map);
    out.add((sets_w ? 0x80 : 0) | tail);
  }
}

void add_legacy_prefixes(Encoded& out, const FormInfo& form, const Instruction& instruction,
                         bool sets_w, unsigned extensions) {
  const Opcode opcode = instruction.opcode;
  if (opcode.bytes == 2) out.add(kOperandSizePrefix);
  if (form.prefix != 0) out.add(form.prefix);
  if (sets_w || extensions != 0 ||
      is_new_byte_register(instruction.reg, field_bytes(form.reg_width, opcode)) ||
      (!instruction.rm.is_memory &&
       is_new_byte_register(instruction.rm.base, field_bytes(form.rm_width, opcode)))) {
    out.add(kRex | (sets_w ? 8 : 0) | extensions);
  }
  if (form.map != 0) out.add(0x0f);
  if (form.map > 1) out.add(form.map == 2 ? 0x38 : 0x3a);
}

void add_modrm(Encoded& out, unsigned reg, const Operand& rm) {
  const auto add_fields = [&](unsigned high, unsigned middle, unsigned low) {
    out.add(high << 6 | (middle & 7) << 3 | (low & 7));
  };
  const unsigned base = number_of(rm.base) & 7;
  if (!rm.is_memory) return add_fields(3, reg, base);
  if (rm.symbol != kNoSymbol) {
    add_fields(0, reg, kRipRelative);
    out.symbol_position = out.size;
    return out.add(0, 4);
  }
  const unsigned mode = rm.displacement == 0 && base != kRipRelative ? 0
                        : fits_signed(rm.displacement, 8)            ? 1
                                                                     : 2;
  const bool has_sib = rm.index != kNoReg || base == kSib;
  add_fields(mode, reg, has_sib ? kSib : base);
  if (has_sib) {
    add_fields(std::countr_zero(rm.scale), rm.index == kNoReg ? kSib : number_of(rm.index), base);
  }
  out.add(rm.displacement, mode == 2 ? 4 : mode);
}

std::string operand_text(const Operand& rm, unsigned bytes, const Object& object) {
  if (!rm.is_memory) return register_name(rm.base, bytes);
  if (rm.symbol != kNoSymbol) {
    std::string text = spell(object.symbols[rm.symbol]);
    if (rm.is_table_entry) text += "@GOTPCREL";
    if (rm.displacement != 0) text += fmt::format("{:+}", rm.displacement);
    return text + "(%rip)";
  }
  std::string text = rm.displacement == 0 ? "" : std::to_string(rm.displacement);
  text.append("(").append(register_name(rm.base, 8));
  if (rm.index != kNoReg) text.append(",").append(register_name(rm.index, 8));
  if (rm.scale != 1) text += fmt::format(",{}", rm.scale);
  return text + ")";
}

}  // namespace

Operand Operand::memory(Reg base, int32_t displacement, Reg index, uint8_t scale) {
  Operand operand(base);
  operand.is_memory = true;
  operand.displacement = displacement;
  operand.index = index;
  operand.scale = scale;
  return operand;
}

Operand Operand::at_symbol(SymbolIndex symbol, int32_t displacement) {
  Operand operand = memory(kNoReg, displacement);
  operand.symbol = symbol;
  return operand;
}

Encoded encode(const Instruction& instruction, Level level) {
  const FormInfo& form = info(instruction.opcode.form);
  const unsigned bytes = instruction.opcode.bytes;
  const Operand& rm = instruction.rm;
  const unsigned reg = form.reg_width == '-' ? form.digit : number_of(instruction.reg);
  const bool sets_w = form.sets_w || bytes == 8;
  const unsigned extensions =
      (reg >> 3) << 2 | (number_of(rm.index) >> 3) << 1 | number_of(rm.base) >> 3;

  Encoded out;
  if (form.is_vex(level)) {
    add_vex(out, form, instruction, sets_w, extensions);
  } else {
    add_legacy_prefixes(out, form, instruction, sets_w, extensions);
  }
  // The opcode for bytes comes just before the others', and that for a short immediate two after.
  const unsigned immediate = immediate_bytes(form, instruction);
  const bool is_short = form.immediate == Immediate::kShortest && immediate == 1;
  out.add(bytes == 1 ? form.opcode - 1 : is_short ? form.opcode + 2 : form.opcode);
  if (form.layout != Layout::kString) add_modrm(out, reg, rm);
  const auto value = static_cast<uint64_t>(instruction.immediate);
  out.add(form.layout == Layout::kBlend ? (value & 15) << 4 : value, immediate);
  return out;
}

std::string to_text(const Instruction& instruction, const Object& object) {
  const Opcode opcode = instruction.opcode;
  const FormInfo& form = info(opcode.form);
  if (form.layout == Layout::kString) return "rep " + stem_of(opcode);
  const bool is_vex = form.is_vex(object.level);
  const unsigned reg_bytes = field_bytes(form.reg_width, opcode);

  std::vector<std::string> fields;
  const auto add_register = [&](Reg reg, unsigned bytes) {
    if (reg != kNoReg && bytes != 0) fields.push_back(register_name(reg, bytes));
  };
  if (form.layout == Layout::kBlend) {
    add_register(static_cast<Reg>(instruction.immediate), reg_bytes);
  } else if (form.immediate != Immediate::kNone) {
    fields.push_back(fmt::format("${}", instruction.immediate));
  }
  const bool has_reg_first = form.layout == Layout::kOutward || form.layout == Layout::kUpdate ||
                             opcode.form == Form::kTest;
  if (form.layout == Layout::kByCl) add_register(kRcx, 1);
  if (form.layout == Layout::kShift) add_register(instruction.other, reg_bytes);
  if (has_reg_first) add_register(instruction.reg, reg_bytes);
  fields.push_back(operand_text(instruction.rm, field_bytes(form.rm_width, opcode), object));
  if (is_vex && form.layout != Layout::kShift) {
    add_register(instruction.other, reg_bytes != 0 ? reg_bytes : opcode.bytes);
  }
  if (!has_reg_first) add_register(instruction.reg, reg_bytes);
  return fmt::format("{}{}\t{}", is_vex && form.uses_xmm() ? "v" : "", stem_of(opcode),
                     join(fields, ", "));
}

std::string register_name(Reg reg, unsigned bytes) {
  if (is_xmm(reg)) return fmt::format("%{}mm{}", bytes == kYmmBytes ? 'y' : 'x', number_of(reg));
  const int size = std::countr_zero(bytes);
  if (reg >= kR8) {
    constexpr std::string_view kEndings[] = {"b", "w", "d", ""};
    return fmt::format("%r{}{}", number_of(reg), kEndings[size]);
  }
  constexpr std::string_view kBytes[] = {"al", "cl", "dl", "bl", "spl", "bpl", "sil", "dil"};
  constexpr std::string_view kWords[] = {"ax", "cx", "dx", "bx", "sp", "bp", "si", "di"};
  constexpr std::string_view kBeginnings[] = {"", "", "e", "r"};
  return fmt::format("%{}{}", kBeginnings[size], (bytes == 1 ? kBytes : kWords)[reg]);
}

}  // namespace heddle::x86
