// All that the shared code generator knows of a target: its registers, its operations, its calling
// convention, and, if its pipeline is exposed, when each instruction reads, writes and holds what.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "codegen/registers.h"

namespace heddle::codegen {

struct Function;
struct Instruction;

enum Trait : uint16_t {
  kLoads = 1 << 0,
  kStores = 1 << 1,
  /// Runs exactly where the program says, even if nothing uses its results.
  kHasEffect = 1 << 2,
  /// Has one result and no operands, so making it again is cheaper than keeping it.
  kRematerializes = 1 << 3,
  /// Operands 0 and 1 may change places, which can save the copy that a tie needs.
  kCommutes = 1 << 4,
  /// Writes its results, implicit ones too, while it still needs its operands. So they share no
  /// register, unless they are tied or both fixed. An unused result is then a scratch register.
  kClobbersEarly = 1 << 5,
  /// Ends a block that has two successors. It goes to the first, or falls through to the second.
  kBranches = 1 << 6,
  /// Ends a block, and goes to any of its successors: it never falls through.
  kDispatches = 1 << 7,
  /// Names a global or a function.
  kHasSymbol = 1 << 8,
  /// Its result is part n of its operand, where n is the immediate and parts are as wide as the
  /// result. It becomes a copy, which coalescing removes where it can.
  kTakesPart = 1 << 9,
  /// Its result is its operands side by side, the lowest first, again by copies. What they do not
  /// fill is undefined: all of it, if there are none.
  kJoinsParts = 1 << 10,
  /// It is cheaper if result 0 has the register of operand 0, or, if it commutes, of operand 1.
  kPrefersTie = 1 << 11,
};

/// Implicit registers count too. Calls and returns may have more.
constexpr size_t kMaxResults = 4;
constexpr size_t kMaxOperands = 8;
constexpr size_t kMaxImmediates = 4;

/// What an instruction does, before a slot and an encoding are chosen for it.
struct Operation {
  /// Neighbouring rows may share one; the operands tell them apart. Empty if Low IR cannot name it.
  std::string_view mnemonic;
  /// The classes that each may have, or be a subset of; 0 past the last.
  std::array<ClassSet, kMaxResults> results{};
  std::array<ClassSet, kMaxOperands> operands{};
  uint8_t immediates = 0;
  uint16_t traits = 0;
  /// The size of its memory access.
  uint16_t bytes = 0;
  /// Physical registers that Low IR does not list: flags, modes, masks, and whatever is clobbered.
  /// An `Instruction` has them after its other operands and results. A register that an operation
  /// reads like this must be in no class.
  std::span<const Register> implicit_reads = {};
  std::span<const Register> implicit_writes = {};

  // One more than the operand or the register, or 0. Use the functions below.
  std::array<uint8_t, kMaxResults> ties{};
  std::array<uint16_t, kMaxResults> fixed_results{};
  std::array<uint16_t, kMaxOperands> fixed_operands{};

  /// Makes a result overwrite an operand. If that is fixed, so is the result.
  constexpr Operation& tie(size_t result, size_t operand) {
    ties[result] = operand + 1;
    return *this;
  }
  /// Makes one lie in a certain register.
  constexpr Operation& fix_result(size_t result, Register reg) {
    fixed_results[result] = reg + 1;
    return *this;
  }
  constexpr Operation& fix_operand(size_t operand, Register reg) {
    fixed_operands[operand] = reg + 1;
    return *this;
  }

  /// Whether it has any of the traits.
  constexpr bool is(unsigned wanted) const { return (traits & wanted) != 0; }
  constexpr bool has_tie() const { return ties != decltype(ties){}; }
  constexpr bool has_fixed_operand() const { return fixed_operands != decltype(fixed_operands){}; }
  /// These give -1, or kNoRegister, where there is none.
  constexpr int tied_operand(size_t result) const {
    return result < kMaxResults ? ties[result] - 1 : -1;
  }
  constexpr int tied_result(size_t operand) const {
    for (size_t result = 0; result < kMaxResults; ++result) {
      if (ties[result] == operand + 1) return int(result);
    }
    return -1;
  }
  constexpr Register fixed_result(size_t result) const {
    return result < kMaxResults ? Register{fixed_results[result]} - 1 : kNoRegister;
  }
  constexpr Register fixed_operand(size_t operand) const {
    return operand < kMaxOperands ? Register{fixed_operands[operand]} - 1 : kNoRegister;
  }
};

/// An index into `Machine::operations`.
using OperationIndex = uint16_t;

/// Every machine's table starts with these rows, which the shared code makes and reads. A row that
/// a machine has no use for may be empty.
enum CommonOperation : OperationIndex {
  /// Once registers are allocated, its second immediate is the number of bytes that matter.
  kCopy,
  kConstant,
  kGlobalAddress,  ///< The symbol's address plus the immediate.
  kLocalAddress,   ///< The address of the function's local memory plus the immediate.
  kFrame,          ///< Declares the size and alignment of that memory. It makes no code.
  kCall,           ///< Its first result is the return address, if that has a register.
  kLoop,           ///< Ends a block that the hardware repeats. It makes no code.
  // Only hardware loops and `local_addresses_are_offsets` need these three.
  kAdd,
  kAddImmediate,
  kLessUnsigned,
  kJump,
  kBranch,  ///< To the first successor unless the operand is zero.
  kBranchIfZero,
  kReturn,  ///< Its first operand is the return address, if that has a register.
  kHalt,
  /// Stores operand 0 at the stack pointer, the last operand if there is one, plus the first
  /// immediate. The second is the number of bytes.
  kSpill,
  /// The reverse. Its fourth immediate is 1 if only one instruction reads the result.
  kReload,
  kSetStack,      ///< To the stack's bottom plus the immediate.
  kMoveStack,     ///< By the immediate.
  kSetLoopCount,  ///< To the operand plus the immediate.
  kSetLoopStart,  ///< To the first instruction of the next block.
  kSetLoopEnd,    ///< To its last.
  kCommonOperations
};

/// One bit for each issue slot, port or unit.
using ResourceSet = uint64_t;

constexpr int kReservationCycles = 9;

/// A value that is written and read on the same bypass arrives one cycle sooner. 0 is none.
using Bypass = uint8_t;
/// For a virtual register whose class has members with and without one.
constexpr Bypass kUnknownBypass = 0xff;

/// When and how a register is read or written.
struct Moment {
  int cycle;
  Bypass bypass;
};

// The least distances from the issue of one instruction to that of a later one. Any may be
// negative.

constexpr int read_after_write(Moment write, Moment read) {
  const bool is_bypassed =
      write.bypass != 0 && write.bypass != kUnknownBypass && write.bypass == read.bypass;
  return write.cycle - read.cycle + (is_bypassed ? 0 : 1);
}

constexpr int write_after_read(Moment read, Moment write) {
  const bool may_be_bypassed = write.bypass != 0 && read.bypass != 0 &&
                               (write.bypass == read.bypass || write.bypass == kUnknownBypass ||
                                read.bypass == kUnknownBypass);
  return read.cycle - write.cycle + (may_be_bypassed ? 1 : 0);
}

constexpr int write_after_write(Moment earlier, Moment later) {
  return earlier.cycle - later.cycle + 1;
}

/// One way to issue an instruction. Cycle 1 is that of the issue; reads happen at a cycle's start
/// and writes at its end. The variants of one instruction differ only in `encoding` and resources.
struct Variant {
  /// The target's own number.
  uint16_t encoding = 0;
  /// 0 for a register that is listed only to keep it alive, such as an argument of a call.
  std::array<int8_t, kMaxResults> write_cycles{};
  std::array<int8_t, kMaxOperands> read_cycles{};
  std::array<Bypass, kMaxResults> write_bypasses{};
  std::array<Bypass, kMaxOperands> read_bypasses{};
  int8_t first_memory_cycle = 0;
  int8_t last_memory_cycle = 0;
  /// From the cycle of the issue on. Nothing is held from `held_cycles` on.
  std::array<ResourceSet, kReservationCycles> held{};
  int8_t held_cycles = 0;
  /// Nothing may hold these as it issues, though any number may avoid them.
  ResourceSet avoided = 0;
  /// The distance from which any instruction but a lock may follow it, whatever the two use.
  int8_t settling = 1;
  /// Whether it may issue in the last cycle of a hardware loop.
  bool may_end_loop = true;

  int write_cycle(size_t result) const { return result < kMaxResults ? write_cycles[result] : 0; }
  int read_cycle(size_t operand) const { return operand < kMaxOperands ? read_cycles[operand] : 0; }
  Moment write(size_t result) const {
    return result < kMaxResults ? Moment{write_cycles[result], write_bypasses[result]} : Moment{};
  }
  Moment read(size_t operand) const {
    return operand < kMaxOperands ? Moment{read_cycles[operand], read_bypasses[operand]} : Moment{};
  }
};

using Variants = SmallVector<const Variant*, 4>;

/// A register in no class that changes what instructions do. An operation that has it among its
/// implicit reads states the value that it needs as an attribute, `{rounding = 2}`, and the shared
/// code sets it, with kConstant, where it does not have that value already.
struct Mode {
  std::string_view name;
  Register reg;
  uint8_t bits;
};

class Machine {
 public:
  virtual ~Machine() = default;

  std::span<const RegisterClass> classes;
  RegisterFile registers;
  std::span<const Operation> operations;
  std::span<const Mode> modes;

  // Calls and the stack. frame.h draws a frame.

  /// Without one, a function makes no calls, and its frame's offsets count from 0.
  Register stack_pointer = kNoRegister;
  /// Without one, a call pushes `pushed_bytes`.
  Register return_address = kNoRegister;
  int pushed_bytes = 0;
  std::span<const Register> callee_saved;
  /// Whether a function may be called, or a global named, that the module only declares.
  bool links_externals = false;
  bool stack_grows_down = false;
  /// At a call, the stack pointer is a multiple of this.
  int stack_step = 4;
  /// The least that an argument on the stack takes.
  int stack_slot_bytes = 4;
  /// How far from the stack pointer a spill reaches, or 0 for any distance. For slots beyond that,
  /// the pointer is moved there and back.
  int stack_reach = 0;
  /// For local memory on the stack, kLocalAddress gives only the offset from the stack pointer, and
  /// the shared code adds the two.
  bool local_addresses_are_offsets = false;

  /// Blocks keep the order that they have in Low IR, and are neither joined nor copied.
  bool keeps_block_order = false;

  // Timing. Without an exposed pipeline instructions keep their order, and the rest is not used.

  /// Nothing waits unless the schedule says so.
  bool has_exposed_pipeline = false;
  /// Those resources that are issue slots.
  ResourceSet slots = 0;
  int delay_slots = 0;
  /// The cycle in which plain loads and stores touch memory.
  int memory_cycle = 1;
  /// The least distance from the setting up of a hardware loop to its last cycle.
  int loop_setup_cycles = 0;

  /// The ways to issue `instruction`, never none. They live as long as the machine. Where it has a
  /// virtual register, they must hold for every register that it may get: see `Function::example`.
  virtual Variants variants(const Function& function, const Instruction& instruction) const;
  virtual std::string describe_resource(unsigned bit) const;

  /// The first row with this mnemonic. A large table should do better than this search of all.
  virtual std::optional<OperationIndex> find_mnemonic(std::string_view mnemonic) const;
  /// Whether `value` can be the operation's immediate number `index`.
  virtual bool allows_immediate(OperationIndex operation, size_t index, int64_t value) const = 0;
  /// For messages: "a multiple of 4 from -32 to 28".
  virtual std::string describe_immediate(OperationIndex operation, size_t index) const = 0;

  /// Gives a branch with the trait kBranches the opposite condition, or returns false.
  virtual bool invert_branch(Instruction& branch) const;

  /// The register for the next argument or result of a class, or kNoRegister. Adds it to `taken`.
  Register take_register(ClassIndex index, bool is_result, UnitSet& taken) const;
  const Mode* find_mode(Register reg) const;
  uint32_t stack_alignment(uint32_t bytes) const {
    return std::min<uint32_t>(std::bit_floor(bytes), stack_step);
  }
};

}  // namespace heddle::codegen
