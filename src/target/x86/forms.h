// The x86-64 instruction set as data (forms.def): registers, conditions, and how each form of an
// instruction is encoded.
#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace heddle::x86 {

/// The levels of the System V ABI that code can be made for.
enum class Level : uint8_t {
  kV1,  ///< Any x86-64 processor: SSE2.
  kV3,  ///< AVX2, BMI2, F16C, LZCNT and POPCNT.
};

// clang-format off
/// The low four bits are the encoding.
enum Reg : uint8_t {
  kRax, kRcx, kRdx, kRbx, kRsp, kRbp, kRsi, kRdi, kR8, kR9, kR10, kR11, kR12, kR13, kR14, kR15,
  kXmm0, kXmm15 = kXmm0 + 15,
  kNoReg = 0xff,
};

/// In the order of their encodings.
enum class Condition : uint8_t {
  kO, kNo, kB, kAe, kE, kNe, kBe, kA, kS, kNs, kP, kNp, kL, kGe, kLe, kG,
};
inline constexpr std::string_view kConditionNames[] = {
  "o", "no", "b", "ae", "e", "ne", "be", "a", "s", "ns", "p", "np", "l", "ge", "le", "g",
};
// clang-format on

constexpr bool is_xmm(Reg reg) { return reg >= kXmm0 && reg <= kXmm15; }
constexpr Condition opposite(Condition condition) {
  return static_cast<Condition>(static_cast<uint8_t>(condition) ^ 1);
}

constexpr unsigned kXmmBytes = 16;
constexpr unsigned kYmmBytes = 32;

enum class Form : uint8_t {
#define HEDDLE_FORM(form, ...) form,
#include "target/x86/forms.def"
#undef HEDDLE_FORM
};

/// The form so many rows further down the table.
constexpr Form operator+(Form form, int rows) {
  return static_cast<Form>(static_cast<int>(form) + rows);
}

/// From `addss` to `addsd`, `addps` or `addpd`.
constexpr Form float_form(Form single, unsigned lane_bytes, bool is_packed) {
  return single + ((lane_bytes == 8 ? 1 : 0) + (is_packed ? 2 : 0));
}

/// Which fields are read and written. `other` is the register of a VEX prefix; without that prefix
/// it is the destination itself.
enum class Layout : uint8_t {
  kUnary,        ///< reg = f(r/m)
  kMerging,      ///< Likewise, but the upper lanes come from `other`.
  kBinary,       ///< reg = f(other, r/m)
  kBlend,        ///< Likewise, with a mask register in the immediate.
  kShift,        ///< reg = f(r/m, other)
  kInPlace,      ///< other = f(r/m), or memory = f(memory)
  kByCl,         ///< r/m = f(r/m, cl)
  kOutward,      ///< r/m = f(reg)
  kUpdate,       ///< memory = f(memory, reg)
  kCompare,      ///< flags = f(reg, r/m)
  kAccumulator,  ///< rdx:rax = f(rdx:rax, r/m)
  kString,       ///< Takes rdi, rsi or al, and rcx.
};

enum class Immediate : uint8_t { kNone, kByte, kSized, kShortest };

struct FormInfo {
  /// In place, so that loading the program relocates nothing.
  char text[15] = {};
  Layout layout = Layout::kUnary;
  char reg_width = '-';
  char rm_width = '-';
  /// Each size that it has, in bytes, as one bit.
  uint8_t sizes = 0;
  uint8_t prefix = 0;
  /// 1 for 0F, 2 for 0F38 and 3 for 0F3A.
  uint8_t map = 0;
  uint8_t opcode = 0;
  uint8_t digit = 0;
  Immediate immediate = Immediate::kNone;
  bool sets_w = false;
  bool needs_vex = false;
  bool needs_v3 = false;
  bool commutes = false;
  bool takes_register = true;
  bool takes_memory = true;

  static constexpr bool is_xmm_width(char width) { return width == 'v' || width >= 'x'; }
  constexpr bool uses_xmm() const { return is_xmm_width(reg_width) || is_xmm_width(rm_width); }
  /// Whether its size is that of a general register, and ends its name.
  constexpr bool is_sized() const { return (sizes & 4) != 0; }
  constexpr bool is_vex(Level level) const {
    return needs_vex || (level == Level::kV3 && uses_xmm());
  }
};

std::span<const FormInfo> all_forms();
inline const FormInfo& info(Form form) { return all_forms()[static_cast<size_t>(form)]; }

/// A form at one of its sizes. One that has no choice counts as 16 bytes, or 32 with a ymm
/// register.
struct Opcode {
  Form form{};
  uint8_t bytes = kXmmBytes;

  Opcode() = default;
  // NOLINTNEXTLINE(google-explicit-constructor): a form stands for its smallest vector size.
  constexpr Opcode(Form which, unsigned size = kXmmBytes) : form(which), bytes(size) {}

  bool operator==(const Opcode&) const = default;
};

/// "addl" or "paddd", and what follows that in Low IR: ".imm", or nothing.
std::string stem_of(Opcode opcode);
std::string_view qualifier_of(Form form);

}  // namespace heddle::x86
