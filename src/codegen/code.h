// A function on its way from Low IR to bytes: blocks of instructions on numbered registers.
//
// Unlike Low IR it is not in SSA form, and it is made of plain vectors that passes rewrite whole.
// Until the scheduler has run, it means what its instructions would do one after another.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <vector>

#include "codegen/machine.h"
#include "ir/function.h"

namespace heddle::codegen {

using Registers = SmallVector<Register, 4>;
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
  /// For debuggers: the attribute of that name. The scheduler ignores it.
  uint32_t origin = 0;
};

struct Instruction {
  OperationIndex operation = kCopy;
  Registers results;
  Registers operands;
  std::array<int64_t, kMaxImmediates> immediates{};
  ir::Place place;
  /// The global that it names, or the function that it calls.
  ir::Name symbol;
  /// An index into `Function::accesses`.
  uint32_t access = 0;
  /// Where `Function::names` has its results and then its operands as Low IR had them, for the
  /// checker. 0 in what later passes add.
  uint32_t names = 0;
  /// For a call: null if the callee is external, or not generated yet because of recursion.
  const Function* callee = nullptr;

  // The scheduler's choices.
  const Variant* variant = nullptr;
  int cycle = 0;
  /// In a finished hardware loop: how many passes ago its iteration began.
  uint16_t stage = 0;
  /// It belongs to an iteration of the loop before or after its block.
  bool is_of_loop = false;
  /// Which successor it was taken from, or -1. In program order it follows the branch.
  int8_t hoisted_from = -1;
  /// For the checker, a bit for each operand that may be partly undefined, and so see any write.
  uint8_t undefined_operands = 0;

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
  /// The last is the terminator. In a finished function, a block without one falls through.
  std::vector<Instruction> instructions;
  SmallVector<BlockIndex, 2> successors;
  /// How many loops lie around it, and a guess at how often it runs.
  unsigned depth = 0;
  float weight = 1;
  /// For a hardware loop: its trips if they are constant, or 0.
  uint32_t trips = 0;
  bool may_pipeline = true;
  /// The block of Low IR that it starts with, if any.
  ir::Block source;
  LoopSchedule loop;
  /// In cycles, once scheduled.
  int length = 0;

  OperationIndex ending() const { return instructions.back().operation; }
  bool is_hardware_loop() const { return !instructions.empty() && ending() == kLoop; }
  /// A pipelined loop is scheduled before its registers are allocated.
  bool is_pipelined() const { return loop.interval != 0; }
  void insert_before_end(Instruction instruction) {
    instructions.insert(instructions.end() - 1, std::move(instruction));
  }
};

/// Either a whole, which is allocated, or a part of one.
struct VirtualRegister {
  ClassIndex register_class;
  /// In units: its size, and its place within the whole.
  uint8_t width;
  uint8_t offset = 0;
  /// Only a copy can reach it there.
  bool is_on_stack = false;
  /// Spilling made it, to serve one instruction.
  bool is_temporary = false;
  Register whole;
  /// Its units are numbered on from this one.
  Unit first_unit;
  /// Links a whole and all its parts.
  Register next_part = kNoRegister;
};

#ifdef NDEBUG
constexpr bool kChecksByDefault = false;
#else
constexpr bool kChecksByDefault = true;
#endif

struct Function {
  explicit Function(const Machine& target);

  const Machine& machine;
  ir::Name name;
  /// It starts the program: nothing calls it, and it halts in place of returning.
  bool is_entry = false;
  /// Its local memory is not on the stack: the target gives it a fixed address.
  bool has_static_locals = false;
  /// Whether the checkers are to prove its allocation and its schedule.
  bool is_checked = kChecksByDefault;
  /// Nothing branches to the first.
  std::vector<Block> blocks;
  std::vector<VirtualRegister> virtuals;
  /// Of the machine and of the virtual registers together.
  Unit unit_count;
  /// The first says nothing.
  std::vector<Access> accesses = {Access()};
  std::vector<Register> names = {kNoRegister};

  uint32_t local_bytes = 0;
  uint32_t local_alignment = 1;
  /// For the arguments that its calls pass on the stack.
  uint32_t outgoing_bytes = 0;

  // Known once registers are allocated.
  uint32_t spills = 0;
  /// How far it moves the stack pointer.
  uint32_t stack_bytes = 0;
  /// From the stack pointer to local memory that is on the stack. The target adds it to the
  /// immediate of kLocalAddress, and of any operation of its own on local memory.
  int32_t local_offset = 0;
  /// What a call of it may change.
  UnitSet clobbers;

  Register add_register(ClassIndex register_class);
  /// The register that is, within `reg` and from its unit `offset` on, as wide as `register_class`.
  Register part_of(Register reg, unsigned offset, ClassIndex register_class);
  BlockIndex add_block(unsigned depth);
  uint32_t add_access(const Access& access);

  VirtualRegister& operator[](Register reg) { return virtuals[virtual_index(reg)]; }
  const VirtualRegister& operator[](Register reg) const { return virtuals[virtual_index(reg)]; }

  Units units(Register reg) const {
    static constexpr uint16_t kRising[kMaxWidth] = {0, 1, 2,  3,  4,  5,  6,  7,
                                                    8, 9, 10, 11, 12, 13, 14, 15};
    if (is_physical(reg)) return machine.registers.units(reg);
    const VirtualRegister& facts = (*this)[reg];
    return {kRising, facts.first_unit, facts.width};
  }
  Register whole(Register reg) const { return is_physical(reg) ? reg : (*this)[reg].whole; }
  /// kNoClass for a physical register that is never allocated.
  ClassIndex class_of(Register reg) const {
    return is_physical(reg) ? machine.registers.class_of(reg) : (*this)[reg].register_class;
  }
  /// A physical register that `reg` may get: its part of the first member of its whole's class.
  Register example(Register reg) const;

  const Operation& operation(const Instruction& instruction) const {
    return machine.operations[instruction.operation];
  }
  /// False for an idle copy, and for what only marks a register as undefined.
  bool makes_code(const Instruction& instruction) const {
    return !instruction.is_idle_copy() && !operation(instruction).is(kJoinsParts);
  }
};

/// One instruction, so the class must have no `piece`.
Instruction make_copy(Register to, Register from, ir::Place place);
/// One instruction for each piece.
void append_copy(Function& function, std::vector<Instruction>& output, Register to, Register from,
                 ir::Place place);

/// kSpill or kReload of `reg`.
Instruction make_stack_access(const Machine& machine, OperationIndex operation, Register reg,
                              const std::array<int64_t, kMaxImmediates>& immediates,
                              ir::Place place);

/// The units that `call` may change.
UnitSet clobbers_of(const Function& function, const Instruction& call);

using Predecessors = std::vector<SmallVector<BlockIndex, 2>>;

/// For each block, once for each edge into it.
Predecessors find_predecessors(const Function& function);

/// The block that enters the hardware loop `loop`.
BlockIndex preheader_of(const Predecessors& predecessors, BlockIndex loop);

/// The reachable blocks.
std::vector<BlockIndex> reverse_postorder(const Function& function);

/// Blocks that branch back to a header, and all between. Only the header is entered from outside.
struct NaturalLoop {
  BlockIndex header;
  /// In rising order.
  std::vector<BlockIndex> blocks;

  bool contains(BlockIndex block) const {
    return std::binary_search(blocks.begin(), blocks.end(), block);
  }
};

/// Each comes before those around it.
std::vector<NaturalLoop> find_loops(const Function& function, const Predecessors& predecessors);

}  // namespace heddle::codegen
