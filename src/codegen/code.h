// A function on its way from Low IR to bytes: blocks of instructions on numbered registers.
//
// Unlike Low IR it is not in SSA form, and it is made of plain vectors that passes rewrite whole.
// Until the scheduler has run, it means what its instructions would do one after another.
#pragma once

#include <vector>

#include "codegen/machine.h"
#include "ir/function.h"

namespace heddle::codegen {

using Registers = SmallVector<Register, 3>;
using BlockIndex = uint32_t;

/// What is known of the memory that an instruction touches. access_notes.h gives the meanings.
struct Access {
  static constexpr uint32_t kAnywhere = 0;
  static constexpr uint32_t kStack = 1;
  /// Each block of Low IR has its own scope, and the other fields compare only within one.
  static constexpr uint32_t kFirstBlockScope = 2;

  /// Every access may overlap it.
  static constexpr uint8_t kUnknownObject = 63;

  uint32_t scope = kAnywhere;
  uint8_t object = kUnknownObject;
  uint64_t overlaps = ~uint64_t{0};
  /// 0 if unknown.
  uint32_t base = 0;
  int64_t offset = 0;
  std::optional<int64_t> step;
};

struct Instruction {
  OperationIndex operation = kCopy;
  Registers results;
  Registers operands;
  int64_t immediate = 0;
  ir::Place place;
  ir::Name symbol;
  const Function* callee = nullptr;
  Access access;
  /// The results and then the operands as Low IR had them, for the checker. Empty in what later
  /// passes add.
  SmallVector<Register, 5> names;

  // The scheduler's choices.
  const Variant* variant = nullptr;
  int cycle = 0;

  /// Such a copy makes no code. It stays until the checker has seen it.
  bool is_idle_copy() const { return operation == kCopy && results[0] == operands[0]; }

  /// Calls `visit` with a reference to each result and operand.
  void for_each_register(auto&& visit) {
    for (Register& reg : results) visit(reg);
    for (Register& reg : operands) visit(reg);
  }
  void for_each_register(auto&& visit) const {
    for (const Register reg : results) visit(reg);
    for (const Register reg : operands) visit(reg);
  }
};

Instruction make_copy(Register to, Register from, ir::Place place);

/// How the iterations of a hardware loop overlap. One starts every `interval` cycles.
struct LoopSchedule {
  /// 0 until the loop is scheduled.
  int interval = 0;
  int stages = 1;
  int lower_bound = 0;
  std::string limit;
};

/// A hardware loop is a block that ends in kLoop and is its own first successor. One block enters
/// it, by a jump, and holds its kSetLoopCount. Nothing else enters its second successor.
struct Block {
  /// The last is the terminator.
  std::vector<Instruction> instructions;
  SmallVector<BlockIndex, 2> successors;
  /// How many loops lie around it, and a guess at how often it runs.
  unsigned depth = 0;
  float weight = 1;
  /// For a hardware loop: its trips if they are constant, or 0.
  uint32_t trips = 0;
  bool may_pipeline = true;
  LoopSchedule loop;
  /// In cycles, once scheduled.
  int length = 0;

  OperationIndex ending() const { return instructions.back().operation; }
  bool is_hardware_loop() const { return !instructions.empty() && ending() == kLoop; }
  /// A pipelined loop is scheduled before its registers are allocated.
  bool is_pipelined() const { return loop.interval != 0; }
  void insert_before_end(const Instruction& instruction) {
    instructions.insert(instructions.end() - 1, instruction);
  }
};

struct Function {
  explicit Function(const Machine& target);

  const Machine& machine;
  ir::Name name;
  /// It starts the program: nothing calls it, and it halts in place of returning.
  bool is_entry = false;
  /// Nothing branches to the first.
  std::vector<Block> blocks;
  /// By register. Physical ones that cannot be allocated count as kStackClass.
  std::vector<ClassIndex> classes;

  uint32_t local_bytes = 0;
  uint32_t local_alignment = 1;
  /// Stack slots for the arguments of its calls.
  uint32_t outgoing_slots = 0;

  // Known once registers are allocated.
  uint32_t spills = 0;
  uint32_t stack_bytes = 0;
  /// What a call of it may change.
  RegisterSet clobbers;

  Register add_register(ClassIndex register_class);
  BlockIndex add_block(unsigned depth);
  const Operation& operation(const Instruction& instruction) const {
    return machine.operations[instruction.operation];
  }
};

using Predecessors = std::vector<SmallVector<BlockIndex, 2>>;

/// For each block, once for each edge into it.
Predecessors find_predecessors(const Function& function);

/// The block that enters the hardware loop `loop`.
BlockIndex preheader_of(const Predecessors& predecessors, BlockIndex loop);

/// The reachable blocks.
std::vector<BlockIndex> reverse_postorder(const Function& function);

}  // namespace heddle::codegen
