// All that the shared code generator knows of a target: its registers, its operations, its calling
// convention, and when each instruction reads, writes and holds what.
//
// The pipeline is taken to be exposed, so that nothing waits unless the schedule says so. A target
// with interlocks describes the cycles at which it would not stall.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "support/small_vector.h"

namespace heddle::codegen {

struct Function;
struct Instruction;

/// Physical below `kPhysicalRegisters`, virtual from there on.
using Register = uint32_t;

constexpr Register kPhysicalRegisters = 128;
constexpr Register kNoRegister = ~Register{0};

constexpr bool is_physical(Register reg) { return reg < kPhysicalRegisters; }

using RegisterSet = std::bitset<kPhysicalRegisters>;

/// An index into `Machine::classes`. Class 0 can hold any value, and a branch can test it.
using ClassIndex = uint8_t;
/// One bit for each class.
using ClassSet = uint16_t;

/// The class of a value that lives in a stack slot. Only a copy can reach it.
constexpr ClassIndex kStackClass = 0xff;

/// Registers that can stand in for each other. Classes do not overlap.
struct RegisterClass {
  /// As in `reg<name>`. Empty if Low IR cannot ask for it.
  std::string_view name;
  std::span<const Register> members;
  /// In the order in which arguments, and results, take them. Further arguments go on the stack.
  std::span<const Register> arguments;
  /// Where a value waits while this class is full.
  ClassIndex refuge = kStackClass;
};

enum Trait : uint8_t {
  kLoads = 1 << 0,
  kStores = 1 << 1,
  /// Runs exactly where the program says, even if nothing uses its results.
  kHasEffect = 1 << 2,
  /// Has no operands, so making it again is cheaper than keeping it.
  kRematerializes = 1 << 3,
};

constexpr size_t kMaxResults = 2;
constexpr size_t kMaxOperands = 3;

/// What an instruction does, before a slot and an encoding are chosen for it.
struct Operation {
  struct Tie {
    uint8_t result;
    uint8_t operand;
  };
  struct Fixed {
    uint8_t operand;
    Register reg;
  };

  /// Neighbouring rows may share one; the operands tell them apart. Empty if Low IR cannot name it.
  std::string_view mnemonic;
  /// The classes that each may have; 0 past the last.
  std::array<ClassSet, kMaxResults> results{};
  std::array<ClassSet, kMaxOperands> operands{};
  uint8_t immediates = 0;
  uint8_t traits = 0;
  /// The size of its memory access.
  uint8_t bytes = 0;
  /// A result that overwrites an operand.
  std::optional<Tie> tie;
  /// An operand that must lie in one certain register.
  std::optional<Fixed> fixed;

  bool is(unsigned wanted) const { return (traits & wanted) != 0; }
};

/// An index into `Machine::operations`.
using OperationIndex = uint16_t;

/// Every machine's table starts with these rows, which the shared code makes and reads.
enum CommonOperation : OperationIndex {
  kCopy,
  kConstant,
  kGlobalAddress,  ///< The symbol's address plus the immediate.
  kLocalAddress,   ///< The address of the function's local memory plus the immediate.
  kFrame,          ///< Declares the size and alignment of that memory. It makes no code.
  kCall,           ///< Its first result is the return address.
  kLoop,           ///< Ends a block that the hardware repeats. It makes no code.
  kAdd,
  kAddImmediate,
  kLessUnsigned,
  kJump,
  kBranch,  ///< To the first successor unless the operand is zero.
  kBranchIfZero,
  kReturn,  ///< Its first operand is the return address.
  kHalt,
  kSpill,         ///< Stores operand 0 at the stack pointer, operand 1, plus the immediate.
  kReload,        ///< The reverse.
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

/// One way to issue an instruction. Cycle 1 is that of the issue; reads happen at a cycle's start
/// and writes at its end. The variants of one instruction differ only in `encoding` and resources.
struct Variant {
  /// The target's own number.
  uint16_t encoding = 0;
  /// 0 for a register that is listed only to keep it alive, such as an argument of a call.
  std::array<int8_t, kMaxResults> write_cycles{};
  std::array<int8_t, kMaxOperands> read_cycles{};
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
};

using Variants = SmallVector<const Variant*, 4>;

class Machine {
 public:
  virtual ~Machine() = default;

  std::span<const RegisterClass> classes;
  std::span<const Operation> operations;

  Register stack_pointer = kNoRegister;
  Register return_address = kNoRegister;
  RegisterSet callee_saved;
  /// The stack grows upward, by multiples of `stack_step`. A spill reaches `stack_reach` below it.
  int stack_slot_bytes = 4;
  int stack_step = 4;
  int stack_reach = 0;

  /// Those resources that are issue slots.
  ResourceSet slots = 0;
  int delay_slots = 0;
  /// The cycle in which plain loads and stores touch memory.
  int memory_cycle = 1;
  /// The least distance from the setting up of a hardware loop to its last cycle.
  int loop_setup_cycles = 0;

  /// The ways to issue `instruction`, never none. They live as long as the machine.
  virtual Variants variants(const Function& function, const Instruction& instruction) const = 0;

  virtual bool allows_immediate(OperationIndex operation, int64_t value) const = 0;
  /// For messages: "a multiple of 4 from -32 to 28".
  virtual std::string describe_immediate(OperationIndex operation) const = 0;
  virtual std::string describe_resource(unsigned bit) const = 0;
};

}  // namespace heddle::codegen
