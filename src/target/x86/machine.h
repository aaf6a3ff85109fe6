// x86-64 as the shared code generator sees it: its registers, the System V calling convention, and
// a row for each way to write a mnemonic.
//
// Forms, sizes, conditions and addresses multiply to thousands of rows, so a machine has only those
// of the mnemonics that one module uses.
#pragma once

#include <deque>

#include "codegen/machine.h"
#include "ir/module.h"
#include "target/x86/mnemonic.h"

namespace heddle::x86 {

enum RegisterClass : codegen::ClassIndex {
  kGeneral,
  kFloat,
  // The same two again. In the signature of an entry, they tell a loader what it is to pass.
  kPointer,
  kGeneral32,
  kSingle,
  /// As the last argument of a call, the address that it goes to.
  kCallee,
  // The registers of kFloat, for values of 16 and 32 bytes.
  kXmm,
  kYmm,
  kRegisterClasses
};
inline constexpr std::string_view kClassNames[] = {"x86.gpr",   "x86.float",  "x86.ptr",
                                                   "x86.gpr32", "x86.single", "x86.callee",
                                                   "x86.xmm",   "x86.ymm"};

/// No other argument passes in it.
constexpr Reg kCalleeRegister = kR11;

/// The stack pointer is a multiple of this at every call.
constexpr unsigned kStackAlignment = 16;
/// With room to spare in a 32-bit displacement.
constexpr int64_t kMaxLocalBytes = int64_t{1} << 30;

/// Four numbers of 64 bits, the lowest first.
constexpr codegen::OperationIndex kVectorConstant = codegen::kCommonOperations;

constexpr bool is_scale(int64_t value) {
  return value == 1 || value == 2 || value == 4 || value == 8;
}

/// The width, as in forms.def, of the register that an instruction writes.
char result_width(const Mnemonic& mnemonic, bool has_address);

/// An operation's registers are the inputs of its layout and then those of `r/m`. Its numbers are
/// its own immediate, and then the scale and the displacement of an address.
struct Row {
  Mnemonic mnemonic;
  bool has_address = false;
  bool has_index = false;
  /// How many operands come before those of `r/m`.
  uint8_t inputs = 0;
  bool has_immediate = false;
};

class X86Machine final : public codegen::Machine {
 public:
  X86Machine(const ir::Module& module, Level level);
  X86Machine(const X86Machine&) = delete;
  X86Machine& operator=(const X86Machine&) = delete;

  Level level() const { return level_; }
  /// For an operation past kVectorConstant.
  const Row& row(codegen::OperationIndex operation) const { return rows_[operation]; }

  bool allows_immediate(codegen::OperationIndex operation, size_t index,
                        int64_t value) const override;
  std::string describe_immediate(codegen::OperationIndex operation, size_t index) const override;
  bool invert_branch(codegen::Instruction& branch) const override;

 private:
  void add_common_rows();
  void add_rows(const Mnemonic& mnemonic);
  void add_row(Row row);
  std::optional<codegen::OperationIndex> find_row(const Mnemonic& mnemonic) const;
  /// The least and the most, or none for a scale.
  std::optional<std::pair<int64_t, int64_t>> range_of(codegen::OperationIndex operation,
                                                      size_t index) const;

  const Level level_;
  std::deque<std::string> names_;
  std::vector<codegen::Operation> operations_;
  std::vector<Row> rows_;
};

}  // namespace heddle::x86
