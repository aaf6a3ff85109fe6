#include "codegen/lowering.h"

#include "analysis/loops.h"
#include "codegen/access_notes.h"

namespace heddle::codegen {
namespace {

using ir::Opcode;

class Lowering {
 public:
  Lowering(const LowIr& low, const ir::Function& source, const Callees& callees, Function& function)
      : low_(low),
        source_(source),
        callees_(callees),
        function_(function),
        machine_(function.machine),
        dominance_(source),
        loops_(source, dominance_) {}

  Status run() {
    for (const ir::Block block : dominance_.order()) HEDDLE_TRY(declare(block));
    for (const ir::Block block : dominance_.order()) {
      if (!is_folded_[block]) lower_block(block);
    }
    remove_unused_constants();
    return {};
  }

 private:
  Status declare(ir::Block block) {
    if (is_folded_[block]) return {};
    entrances_[block] = blocks_[block] = function_.add_block(loops_.depth(block));
    for (const ir::Value argument : source_[block].arguments) {
      incoming_[argument] = function_.add_register(class_of(argument));
    }
    const ir::Op end = source_.terminator(block);
    const auto& successors = source_[end].successors;
    if (successors.size() != 2) return {};
    if (source_[end].opcode == Opcode::kInstruction) {
      HEDDLE_TRY(check_hardware_loop(block));
      entrances_[block] = function_.add_block(loops_.depth(block) - 1);
      is_folded_[successors[0]] = successors[0] != block;
      return {};
    }
    // The copies of a back edge go before the branch, so that a trip takes one branch and not two.
    for (const int side : {0, 1}) {
      const analysis::Loop* loop = loops_.loop_of(successors[side]);
      if (loop && !loops_.contains(*loop, successors[1 - side]) &&
          only_branches_to(successors[side], loop->header)) {
        is_folded_[successors[side]] = true;
        break;
      }
    }
    return {};
  }

  /// Whether `block` has one way in, and does no harm if it runs when it need not.
  bool only_branches_to(ir::Block block, ir::Block target) const {
    if (block == target || dominance_.predecessors(block).size() != 1) return false;
    for (const ir::Op op : source_.ops(block)) {
      const ir::OpData& data = source_[op];
      if (data.is_terminator()) {
        return data.opcode == Opcode::kBranch && data.successors[0] == target;
      }
      if (low_.operation(source_, op).is(kLoads | kStores | kHasEffect)) return false;
    }
    return false;
  }

  Status check_hardware_loop(ir::Block block) const {
    const ir::Op end = source_.terminator(block);
    const ir::Block again = source_[end].successors[0];
    const analysis::Loop* loop = loops_.loop_of(block);
    if ((again != block && !only_branches_to(again, block)) ||
        loops_.contains(*loop, source_[end].successors[1])) {
      return Error(source_.location(end), "a hardware loop must be one block")
          .hint("its first target only branches back, and its second leaves the loop");
    }
    if (source_.block_of(source_[end].operands[0]) == block) {
      return Error(source_.location(end), "a hardware loop's count must be defined before it");
    }
    for (const ir::Op op : source_.ops(block)) {
      if (op == end || !low_.operation(source_, op).is(kHasEffect)) continue;
      return Error(source_.location(op), "a hardware loop cannot hold '{}'",
                   source_.module().text(source_[op].mnemonic));
    }
    return {};
  }

  void lower_block(ir::Block block) {
    current_ = blocks_[block];
    place_ = source_[source_[block].first].place;
    if (block == source_.entry()) {
      receive_parameters();
    } else {
      for (const ir::Value argument : source_[block].arguments) {
        emit(make_copy(register_of(argument), incoming_[argument], place_));
      }
    }
    lower_instructions(block);

    const ir::OpData& end = source_[source_.terminator(block)];
    SmallVector<BlockIndex, 2> successors;
    for (const ir::Block successor : end.successors) {
      if (is_folded_[successor]) lower_instructions(successor);
      const ir::Block target = is_folded_[successor] ? source_.successors(successor)[0] : successor;
      successors.push_back(entrances_[target]);
    }
    function_.blocks[current_].successors = successors;
    place_ = end.place;
    switch (end.opcode) {
      case Opcode::kBranch: return emit({.operation = kJump});
      case Opcode::kCondBranch:
        return emit({.operation = kBranch, .operands = {register_of(end.operands[0])}});
      case Opcode::kReturn: return lower_return(end);
      case Opcode::kInstruction: return lower_hardware_loop(block, end);
      default: return emit({.operation = kHalt});
    }
  }

  /// All but the terminator, and the copies that its arguments need.
  void lower_instructions(ir::Block block) {
    for (const ir::Op op : source_.ops(block)) {
      const ir::OpData& data = source_[op];
      place_ = data.place;
      if (!data.is_terminator()) lower_instruction(op);
      if (data.opcode != Opcode::kBranch) continue;
      for (size_t i = 0; i < data.operands.size(); ++i) {
        assign(incoming_[source_[data.successors[0]].arguments[i]], data.operands[i]);
      }
    }
  }

  void lower_hardware_loop(ir::Block block, const ir::OpData& end) {
    const BlockIndex loop = current_;
    const BlockIndex exit = function_.add_block(loops_.depth(block) - 1);
    emit({.operation = kLoop});
    function_.blocks[exit].successors = {function_.blocks[loop].successors[1]};
    function_.blocks[loop].successors = {loop, exit};
    current_ = exit;
    emit({.operation = kJump});

    const ir::Op count = source_[end.operands[0]].op;
    if (count && *low_.find_operation(source_, count) == kConstant) {
      function_.blocks[loop].trips = source_[count].immediates[0];
    }
    function_.blocks[loop].may_pipeline =
        source_.attribute(source_.terminator(block), kPipelineAttribute) != 0;
    current_ = entrances_[block];
    emit({.operation = kSetLoopCount, .operands = {register_of(end.operands[0])}});
    emit({.operation = kJump});
    function_.blocks[current_].successors = {loop};
  }

  void lower_instruction(ir::Op op) {
    const ir::OpData& data = source_[op];
    Instruction instruction = describe(op);
    if (instruction.operation == kCall) return lower_call(data);
    if (instruction.operation == kFrame) {
      function_.local_bytes = std::max<uint32_t>(function_.local_bytes, data.immediates[0]);
      function_.local_alignment = std::max<uint32_t>(function_.local_alignment, data.immediates[1]);
      return;
    }
    if (instruction.operation == kCopy && class_of(data.result()) == class_of(data.operands[0])) {
      return assign(register_of(data.result()), data.operands[0]);
    }
    for (const ir::Value value : data.results) instruction.results.push_back(register_of(value));
    for (const ir::Value value : data.operands) instruction.operands.push_back(register_of(value));

    const Operation& operation = function_.operation(instruction);
    const auto [tie, fixed] = std::pair(operation.tie, operation.fixed);
    const bool overwrites_fixed = tie && fixed && tie->operand == fixed->operand;
    const auto move_operand = [&](size_t operand, Register to) {
      assign(to, data.operands[operand]);
      instruction.operands[operand] = to;
    };
    if (fixed) move_operand(fixed->operand, fixed->reg);
    if (overwrites_fixed) {
      instruction.results[tie->result] = fixed->reg;
    } else if (tie) {
      move_operand(tie->operand, instruction.results[tie->result]);
    }
    emit(instruction);
    if (overwrites_fixed) {
      emit(make_copy(register_of(data.results[tie->result]), fixed->reg, place_));
    }
  }

  /// The instruction without its registers.
  Instruction describe(ir::Op op) const {
    const ir::OpData& data = source_[op];
    Instruction instruction{.operation = *low_.find_operation(source_, op), .symbol = data.symbol};
    if (!data.immediates.empty()) instruction.immediate = data.immediates[0];
    const Operation& operation = function_.operation(instruction);
    if (operation.bytes == 0 || data.has_flag(ir::kVolatile)) return instruction;

    // Numbers that are out of range say nothing.
    const auto number = [&](std::string_view name, int64_t least, int64_t most) {
      const std::optional<int64_t> value = source_.attribute(op, name);
      return value && *value >= least && *value <= most ? value : std::nullopt;
    };
    Access& access = instruction.access;
    access.scope = Access::kFirstBlockScope + data.block.index;
    const auto object = number(kObjectAttribute, 0, Access::kUnknownObject - 1);
    access.object = object.value_or(Access::kUnknownObject);
    if (const auto overlaps = number(kOverlapsAttribute, 0, INT64_MAX); object && overlaps) {
      access.overlaps = *overlaps | uint64_t{1} << Access::kUnknownObject;
    }
    if (const auto offset = number(kOffsetAttribute, INT32_MIN, INT32_MAX)) {
      access.base = number(kBaseAttribute, 0, INT32_MAX).value_or(0);
      access.offset = *offset;
      access.step = number(kStepAttribute, INT32_MIN, INT32_MAX);
    }
    return instruction;
  }

  /// Where each value passes: in a register, or else in a stack slot.
  struct Passing {
    Register reg = kNoRegister;
    int64_t stack_offset = 0;
  };

  std::vector<Passing> passing_of(const ir::Values& values) const {
    std::vector<Passing> passing;
    std::vector<size_t> taken(machine_.classes.size());
    int64_t stack_offset = 0;
    for (const ir::Value value : values) {
      const auto& registers = machine_.classes[class_of(value)].arguments;
      if (size_t& next = taken[class_of(value)]; next < registers.size()) {
        passing.push_back({registers[next++]});
      } else {
        passing.push_back({kNoRegister, stack_offset -= machine_.stack_slot_bytes});
      }
    }
    return passing;
  }

  /// Copies out of registers come first and copies into them last, to hold those for least long.
  void receive_parameters() {
    const ir::Values& parameters = source_.parameters();
    const std::vector<Passing> passing = passing_of(parameters);
    for (size_t i = 0; i < parameters.size(); ++i) {
      if (passing[i].reg == kNoRegister) continue;
      emit(make_copy(register_of(parameters[i]), passing[i].reg, place_));
    }
    for (size_t i = 0; i < parameters.size(); ++i) {
      if (passing[i].reg != kNoRegister || source_[parameters[i]].uses.empty()) continue;
      emit({.operation = kReload,
            .results = {register_of(parameters[i])},
            .operands = {machine_.stack_pointer},
            .immediate = passing[i].stack_offset});
    }
  }

  void pass(const ir::Values& values, Instruction& user) {
    const std::vector<Passing> passing = passing_of(values);
    for (size_t i = 0; i < values.size(); ++i) {
      if (passing[i].reg != kNoRegister) continue;
      emit({.operation = kSpill,
            .operands = {register_of(values[i]), machine_.stack_pointer},
            .immediate = passing[i].stack_offset});
      function_.outgoing_slots = std::max<uint32_t>(
          function_.outgoing_slots, -passing[i].stack_offset / machine_.stack_slot_bytes);
    }
    for (size_t i = 0; i < values.size(); ++i) {
      if (passing[i].reg == kNoRegister) continue;
      assign(passing[i].reg, values[i]);
      user.operands.push_back(passing[i].reg);
    }
  }

  void lower_call(const ir::OpData& data) {
    Instruction call{
        .operation = kCall, .results = {machine_.return_address}, .callee = callees_[data.symbol]};
    pass(data.operands, call);
    for (const Passing& result : passing_of(data.results)) call.results.push_back(result.reg);
    emit(call);
    for (size_t i = 0; i < data.results.size(); ++i) {
      emit(make_copy(register_of(data.results[i]), call.results[i + 1], place_));
    }
  }

  void lower_return(const ir::OpData& data) {
    if (function_.is_entry) return emit({.operation = kHalt});
    Instruction instruction{.operation = kReturn, .operands = {machine_.return_address}};
    pass(data.operands, instruction);
    emit(instruction);
  }

  /// A constant is made again and never copied, which keeps its own register free to be remade.
  void assign(Register to, ir::Value from) {
    const ir::Op op = source_[from].op;
    if (!op || !low_.operation(source_, op).is(kRematerializes)) {
      return emit(make_copy(to, register_of(from), place_));
    }
    Instruction constant = describe(op);
    constant.results = {to};
    emit(constant);
  }

  void remove_unused_constants() {
    std::vector<bool> is_used(function_.classes.size());
    for (const Block& block : function_.blocks) {
      for (const Instruction& instruction : block.instructions) {
        for (const Register reg : instruction.operands) is_used[reg] = true;
      }
    }
    for (Block& block : function_.blocks) {
      std::erase_if(block.instructions, [&](const Instruction& instruction) {
        return function_.operation(instruction).is(kRematerializes) &&
               !is_used[instruction.results[0]];
      });
    }
  }

  void emit(Instruction instruction) {
    instruction.place = place_;
    instruction.names.append(instruction.results);
    instruction.names.append(instruction.operands);
    function_.blocks[current_].instructions.push_back(std::move(instruction));
  }

  ClassIndex class_of(ir::Value value) const { return *low_.find_class(source_.type(value)); }

  Register register_of(ir::Value value) {
    Register& reg = registers_[value];
    if (reg == kNoRegister) reg = function_.add_register(class_of(value));
    return reg;
  }

  const LowIr& low_;
  const ir::Function& source_;
  const Callees& callees_;
  Function& function_;
  const Machine& machine_;
  const ir::Dominance dominance_;
  const analysis::Loops loops_;

  SideTable<ir::Block, BlockIndex> blocks_;
  /// Where branches to a block go: to the block, or to the preheader of a hardware loop.
  SideTable<ir::Block, BlockIndex> entrances_;
  /// Whether its code joins that of its one predecessor.
  SideTable<ir::Block, bool> is_folded_;
  SideTable<ir::Value, Register> registers_{kNoRegister};
  /// For a block argument, the register that branches copy to.
  SideTable<ir::Value, Register> incoming_;
  BlockIndex current_ = 0;
  ir::Place place_;
};

}  // namespace

Status lower(const LowIr& low, const ir::Function& source, const Callees& callees,
             Function& function) {
  function.name = source.name;
  return Lowering(low, source, callees, function).run();
}

}  // namespace heddle::codegen
