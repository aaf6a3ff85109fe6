#include "codegen/lowering.h"

#include "analysis/loops.h"
#include "codegen/access_notes.h"
#include "codegen/frame.h"
#include "codegen/modes.h"
#include "support/bits.h"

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
    std::vector<ir::Block> order(dominance_.order().begin(), dominance_.order().end());
    if (machine_.keeps_block_order) {
      SideTable<ir::Block, bool> is_reached;
      for (const ir::Block block : order) is_reached[block] = true;
      order = source_.blocks;
      std::erase_if(order, [&](ir::Block block) { return !is_reached[block]; });
    }
    function_.virtuals.reserve(source_.value_count());
    rows_.reserve(source_.op_count());
    registers_.reserve(source_.value_count());
    function_.blocks.reserve(order.size());
    for (const ir::Block block : order) {
      for (const ir::Op op : source_.ops(block)) {
        ++sizes_[block];
        if (source_[op].opcode == Opcode::kInstruction)
          rows_[op] = low_.operation_index(source_, op);
      }
    }
    for (const ir::Block block : order) HEDDLE_TRY(fold_back_edge(block));
    for (const ir::Block block : order) {
      if (!is_folded_[block]) declare(block);
    }
    for (const ir::Block block : order) {
      if (!is_folded_[block]) lower_block(block);
    }
    remove_unused_constants();
    settle_modes(function_);
    return {};
  }

 private:
  const Operation& row(ir::Op op) const { return machine_.operations[rows_[op]]; }

  bool ends_hardware_loop(ir::Op end) const {
    return source_[end].opcode == Opcode::kInstruction && rows_[end] == kLoop;
  }

  void declare(ir::Block block) {
    entrances_[block] = blocks_[block] = function_.add_block(loops_.depth(block));
    function_.blocks.back().source = block;
    function_.blocks.back().instructions.reserve(sizes_[block] * 5 / 4 + 4);
    for (const ir::Value argument : source_[block].arguments) {
      if (block != source_.entry())
        incoming_[argument] = function_.add_register(class_of(argument));
    }
    if (ends_hardware_loop(source_.terminator(block))) {
      entrances_[block] = function_.add_block(loops_.depth(block) - 1);
    }
  }

  Status fold_back_edge(ir::Block block) {
    const ir::Op end = source_.terminator(block);
    const auto& successors = source_[end].successors;
    if (successors.size() != 2) return {};
    if (ends_hardware_loop(end)) {
      HEDDLE_TRY(check_hardware_loop(block));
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
      if (row(op).is(kLoads | kStores | kHasEffect) || data.results.empty()) return false;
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
      if (op == end || !row(op).is(kHasEffect)) continue;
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
        copy(register_of(argument), incoming_[argument]);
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
      case Opcode::kInstruction:
        if (ends_hardware_loop(source_.terminator(block))) return lower_hardware_loop(block, end);
        return lower_instruction(source_.terminator(block));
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
    if (count && rows_[count] == kConstant) {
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
    const Operation& operation = row(op);
    if (rows_[op] == kCall) return lower_call(data);
    if (rows_[op] == kFrame) {
      function_.local_bytes =
          std::clamp<int64_t>(data.immediates[0], function_.local_bytes, UINT32_MAX);
      function_.local_alignment =
          std::clamp<int64_t>(data.immediates[1], function_.local_alignment, 1U << 31);
      return;
    }
    if (rows_[op] == kCopy) return assign(register_of(data.result()), data.operands[0]);
    if (operation.is(kTakesPart)) return lower_part(data);
    if (operation.is(kJoinsParts)) return lower_join(op);
    if (is_stack_offset(op)) return lower_stack_address(op);

    ir::Values operands = data.operands;
    if (operation.is(kCommutes) && operation.tied_result(0) >= 0 &&
        spareness(operands[1], data) > spareness(operands[0], data)) {
      std::swap(operands[0], operands[1]);
    }
    Instruction instruction = describe(op);
    for (size_t i = 0; i < data.results.size(); ++i) {
      const int tied = operation.tied_operand(i);
      const Register fixed =
          tied < 0 ? operation.fixed_result(i)
                   : std::min(operation.fixed_result(i), operation.fixed_operand(tied));
      instruction.results.push_back(fixed != kNoRegister ? fixed : register_of(data.results[i]));
    }
    for (size_t i = 0; i < operands.size(); ++i) {
      const int tied = operation.tied_result(i);
      const Register place = tied < 0 ? operation.fixed_operand(i) : instruction.results[tied];
      if (place != kNoRegister) assign(place, operands[i]);
      instruction.operands.push_back(place != kNoRegister ? place : register_of(operands[i]));
    }
    const Registers results = instruction.results;
    finish(op, std::move(instruction));
    for (size_t i = 0; i < results.size(); ++i) {
      if (!is_physical(results[i]) || source_[data.results[i]].uses.empty()) continue;
      copy(register_of(data.results[i]), results[i]);
    }
  }

  /// Emits the instruction with its implicit registers, after setting the modes among them.
  void finish(ir::Op op, Instruction instruction) {
    for (const Register reg : row(op).implicit_reads) {
      instruction.operands.push_back(reg);
      const Mode* mode = machine_.find_mode(reg);
      if (mode) emit({kConstant, {reg}, {}, {source_.attribute(op, mode->name).value_or(0)}});
    }
    instruction.results.append(row(op).implicit_writes);
    emit(std::move(instruction));
  }

  /// How good it is for `user` to overwrite `value`: best if that is carried round a loop.
  int spareness(ir::Value value, const ir::OpData& user) const {
    const ir::ValueData& data = source_[value];
    const bool is_near = loops_.loop_of(source_.block_of(value)) == loops_.loop_of(user.block);
    if (!is_near) return 0;
    return (data.uses.size() == 1 ? 2 : 0) + (data.op ? 0 : 1);
  }

  void lower_part(const ir::OpData& data) {
    const ClassIndex narrow = class_of(data.result());
    const unsigned offset = data.immediates[0] * machine_.registers.width(narrow);
    const Register part = function_.part_of(register_of(data.operands[0]), offset, narrow);
    copy(register_of(data.result()), part);
  }

  void lower_join(ir::Op op) {
    const ir::OpData& data = source_[op];
    const Register whole = register_of(data.result());
    ClassIndex part_class = class_of(data.result());
    unsigned offset = 0;
    for (const ir::Value operand : data.operands) {
      part_class = class_of(operand);
      assign(function_.part_of(whole, offset, part_class), operand);
      offset += machine_.registers.width(part_class);
    }
    for (; offset < function_[whole].width; offset += machine_.registers.width(part_class)) {
      emit({rows_[op], {function_.part_of(whole, offset, part_class)}});
    }
  }

  bool is_stack_offset(ir::Op op) const {
    return rows_[op] == kLocalAddress && machine_.local_addresses_are_offsets &&
           !function_.has_static_locals;
  }

  void lower_stack_address(ir::Op op) {
    const Register pointer = function_.add_register(0);
    const Register offset = function_.add_register(0);
    copy(pointer, machine_.stack_pointer);
    emit({kLocalAddress, {offset}, {}, {source_[op].immediates[0]}});
    emit({kAdd, {register_of(source_[op].result())}, {pointer, offset}});
  }

  /// The instruction without its registers.
  Instruction describe(ir::Op op) {
    const ir::OpData& data = source_[op];
    Instruction instruction{.operation = rows_[op], .symbol = data.symbol};
    std::copy(data.immediates.begin(), data.immediates.end(), instruction.immediates.begin());
    if (row(op).bytes == 0 || data.has_flag(ir::kVolatile)) return instruction;

    // Numbers that are out of range say nothing.
    const auto number = [&](std::string_view name, int64_t least, int64_t most) {
      const std::optional<int64_t> value = source_.attribute(op, name);
      return value && *value >= least && *value <= most ? value : std::nullopt;
    };
    Access access;
    access.origin = number(kOriginAttribute, 0, UINT32_MAX).value_or(0);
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
    instruction.access = function_.add_access(access);
    return instruction;
  }

  /// Where each value passes: in a register, or else in a stack slot.
  struct Passing {
    Register reg = kNoRegister;
    /// From the caller's stack pointer.
    int64_t offset = 0;
    uint32_t bytes = 0;
  };

  SmallVector<Passing, 8> passing_of(const ir::Values& values, bool are_results) const {
    SmallVector<Passing, 8> passing;
    UnitSet taken;
    int64_t depth = 0;
    for (const ir::Value value : values) {
      const RegisterClass& kind = machine_.classes[class_of(value)];
      passing.push_back({machine_.take_register(class_of(value), are_results, taken)});
      if (passing.back().reg != kNoRegister) continue;
      const uint32_t bytes = kind.argument_bytes != 0 ? kind.argument_bytes : kind.bytes;
      const uint32_t room = std::max<uint32_t>(bytes, machine_.stack_slot_bytes);
      const int64_t near = align_up(depth, machine_.stack_alignment(room));
      depth = near + room;
      passing.back() = {kNoRegister, machine_.stack_grows_down ? near : -depth, bytes};
    }
    return passing;
  }

  /// Stores or loads an argument, piece by piece.
  void access_stack(OperationIndex operation, Register reg, int64_t offset, uint32_t bytes) {
    const ClassIndex piece = machine_.classes[function_.class_of(reg)].piece;
    if (piece == kNoClass) {
      const StackArea area = operation == kSpill ? kOutgoingArea : kIncomingArea;
      return emit(make_stack_access(machine_, operation, reg, {offset, bytes, area}, place_));
    }
    const unsigned width = machine_.registers.width(piece);
    const uint32_t piece_bytes = machine_.classes[piece].bytes;
    for (unsigned i = 0; i * width < function_[reg].width; ++i) {
      access_stack(operation, function_.part_of(reg, i * width, piece),
                   offset + int64_t{i} * piece_bytes, piece_bytes);
    }
  }

  /// Copies out of registers come first and copies into them last, to hold those for least long.
  void receive_parameters() {
    const ir::Values& parameters = source_.parameters();
    const auto passing = passing_of(parameters, /*are_results=*/false);
    for (size_t i = 0; i < parameters.size(); ++i) {
      if (passing[i].reg == kNoRegister || source_[parameters[i]].uses.empty()) continue;
      copy(register_of(parameters[i]), passing[i].reg);
    }
    for (size_t i = 0; i < parameters.size(); ++i) {
      if (passing[i].reg != kNoRegister || source_[parameters[i]].uses.empty()) continue;
      access_stack(kReload, register_of(parameters[i]), passing[i].offset, passing[i].bytes);
    }
  }

  void pass(const ir::Values& values, Instruction& user) {
    const auto passing = passing_of(values, /*are_results=*/user.operation == kReturn);
    for (size_t i = 0; i < values.size(); ++i) {
      const auto [reg, offset, bytes] = passing[i];
      if (reg != kNoRegister) continue;
      access_stack(kSpill, register_of(values[i]), offset, bytes);
      function_.outgoing_bytes =
          std::max<uint32_t>(function_.outgoing_bytes, offset < 0 ? -offset : offset + bytes);
    }
    for (size_t i = 0; i < values.size(); ++i) {
      if (passing[i].reg == kNoRegister) continue;
      assign(passing[i].reg, values[i]);
      user.operands.push_back(passing[i].reg);
    }
  }

  void lower_call(const ir::OpData& data) {
    Instruction call{.operation = kCall, .symbol = data.symbol, .callee = callees_[data.symbol]};
    if (machine_.return_address != kNoRegister) call.results.push_back(machine_.return_address);
    pass(data.operands, call);
    const auto results = passing_of(data.results, /*are_results=*/true);
    for (const Passing& result : results) call.results.push_back(result.reg);
    emit(std::move(call));
    for (size_t i = 0; i < results.size(); ++i) copy(register_of(data.results[i]), results[i].reg);
  }

  void lower_return(const ir::OpData& data) {
    if (function_.is_entry) return emit({.operation = kHalt});
    Instruction instruction{.operation = kReturn};
    if (machine_.return_address != kNoRegister) {
      instruction.operands.push_back(machine_.return_address);
    }
    pass(data.operands, instruction);
    emit(std::move(instruction));
  }

  /// A constant is made again and never copied, which keeps its own register free to be remade.
  void assign(Register to, ir::Value from) {
    const ir::Op op = source_[from].op;
    if (!op || !row(op).is(kRematerializes) || is_stack_offset(op) ||
        !(is_physical(to) ? machine_.registers.contains(class_of(from), to)
                          : function_.class_of(to) == class_of(from))) {
      return copy(to, register_of(from));
    }
    Instruction constant = describe(op);
    constant.results = {to};
    finish(op, std::move(constant));
  }

  void remove_unused_constants() {
    std::vector<bool> is_used(function_.virtuals.size());
    for (const Block& block : function_.blocks) {
      for (const Instruction& instruction : block.instructions) {
        for (const Register reg : instruction.operands) {
          if (!is_physical(reg)) is_used[virtual_index(function_[reg].whole)] = true;
        }
      }
    }
    for (Block& block : function_.blocks) {
      std::erase_if(block.instructions, [&](const Instruction& instruction) {
        return function_.operation(instruction).is(kRematerializes) &&
               !is_physical(instruction.results[0]) &&
               !is_used[virtual_index(function_.whole(instruction.results[0]))];
      });
    }
  }

  void copy(Register to, Register from) {
    std::vector<Instruction>& instructions = function_.blocks[current_].instructions;
    const size_t first = instructions.size();
    append_copy(function_, instructions, to, from, place_);
    for (Instruction& piece : std::span(instructions).subspan(first)) record_names(piece);
  }

  void emit(Instruction instruction) {
    instruction.place = place_;
    record_names(instruction);
    function_.blocks[current_].instructions.push_back(std::move(instruction));
  }

  void record_names(Instruction& instruction) {
    if (!function_.is_checked) return;
    instruction.names = function_.names.size();
    instruction.for_each_register([&](Register reg) { function_.names.push_back(reg); });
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

  SideTable<ir::Op, OperationIndex> rows_;
  /// In operations.
  SideTable<ir::Block, uint32_t> sizes_;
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
