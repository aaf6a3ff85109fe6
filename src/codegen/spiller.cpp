#include "codegen/spiller.h"

#include <algorithm>
#include <limits>
#include <map>

namespace heddle::codegen {

Spiller::Spiller(Function& function) : function_(function), infos_(function.virtuals.size()) {
  std::vector<uint32_t> definitions(infos_.size());
  std::vector<const Instruction*> candidates;
  for (const Block& block : function.blocks) {
    for (const Instruction& instruction : block.instructions) {
      for (const Register reg : instruction.results) {
        if (is_physical(reg)) continue;
        ++definitions[virtual_index(function[reg].whole)];
        if (function.operation(instruction).is(kRematerializes)) candidates.push_back(&instruction);
      }
    }
  }
  for (const Instruction* instruction : candidates) {
    const uint32_t index = virtual_index(instruction->results[0]);
    if (definitions[index] != 1) continue;
    infos_[index].constant = constants_.size();
    constants_.push_back(*instruction);
  }
}

Spiller::Info Spiller::info(Register reg) const {
  return is_physical(reg) ? Info() : infos_[virtual_index(function_[reg].whole)];
}

float Spiller::cost(Register reg, float frequency) const {
  if (function_[reg].is_temporary) return std::numeric_limits<float>::infinity();
  return info(reg).constant != kNotConstant ? frequency / 4 : frequency;
}

ClassIndex Spiller::former_class(Register reg) const {
  return is_spilled(reg) && function_[reg].whole == reg ? info(reg).spilled_from
                                                        : function_.class_of(reg);
}

Register Spiller::add_register(ClassIndex register_class, Info facts) {
  const Register reg = function_.add_register(register_class);
  infos_.resize(function_.virtuals.size());
  infos_.back() = facts;
  return reg;
}

void Spiller::spill(const std::vector<Register>& registers, const Liveness& liveness) {
  for (const Register reg : registers) {
    if (function_[reg].is_temporary) unreachable("one instruction needs more registers than exist");
    infos_[virtual_index(reg)].spilled_from = function_.class_of(reg);
  }
  if (predecessors_.empty()) find_innermost_loops();
  for (const NaturalLoop& loop : loops_) protect_loop(loop, liveness);
  for (const Register reg : registers) {
    if (is_spilled(reg) && info(reg).constant == kNotConstant) retire(reg);
  }
  std::vector<Instruction> output;
  for (Block& block : function_.blocks) {
    output.clear();
    output.reserve(block.instructions.size());
    for (Instruction& instruction : block.instructions) rewrite(std::move(instruction), output);
    block.instructions.assign(std::move_iterator(output.begin()), std::move_iterator(output.end()));
  }
  for (Info& each : infos_) each.spilled_from = kNoClass;
}

/// Sends `reg` to its refuge or to the stack.
void Spiller::retire(Register reg) {
  VirtualRegister& facts = function_[reg];
  const RegisterClass& full = function_.machine.classes[facts.register_class];
  const Register original = info(reg).original;
  if (original != kNoRegister && function_[original].is_on_stack) {
    infos_[virtual_index(original)].spilled_from = function_.class_of(original);
    infos_[virtual_index(reg)].is_returning = true;
  } else if (full.refuge != kNoClass && full.piece == kNoClass && facts.next_part == kNoRegister) {
    facts.register_class = full.refuge;
  } else {
    facts.is_on_stack = true;
    ++function_.spills;
  }
}

void Spiller::find_innermost_loops() {
  predecessors_ = find_predecessors(function_);
  std::vector<bool> is_excluded(function_.blocks.size());
  for (BlockIndex block = 0; block < function_.blocks.size(); ++block) {
    for (const Instruction& instruction : function_.blocks[block].instructions) {
      if (instruction.operation == kCall) is_excluded[block] = true;
    }
  }
  for (NaturalLoop& loop : find_loops(function_, predecessors_)) {
    const bool is_suitable = std::none_of(loop.blocks.begin(), loop.blocks.end(),
                                          [&](BlockIndex block) { return is_excluded[block]; });
    is_excluded[loop.header] = true;
    if (is_suitable) loops_.push_back(std::move(loop));
  }
}

void Spiller::fetch(Register to, Register from, ir::Place place, std::vector<Instruction>& output) {
  const uint32_t constant = info(from).constant;
  if (constant == kNotConstant) return append_copy(function_, output, to, from, place);
  output.push_back(constants_[constant]);
  output.back().results[0] = to;
}

void Spiller::protect_loop(const NaturalLoop& loop, const Liveness& liveness) {
  const auto for_each_instruction = [&](auto visit) {
    for (const BlockIndex block : loop.blocks) {
      std::ranges::for_each(function_.blocks[block].instructions, visit);
    }
  };
  std::map<Register, StandIn> stand_ins;
  for_each_instruction([&](const Instruction& instruction) {
    for (const Register reg : instruction.operands) {
      if (is_spilled(reg)) stand_ins.try_emplace(function_[reg].whole);
    }
    for (const Register reg : instruction.results) {
      if (is_spilled(reg)) stand_ins[function_[reg].whole].is_written = true;
    }
  });
  if (stand_ins.empty()) return;

  Block& header = function_.blocks[loop.header];
  const bool was_pipelined = header.is_pipelined();
  for (auto& [reg, stand_in] : stand_ins) {
    const Info facts = info(reg);
    const Units units = function_.units(reg);
    const bool is_shared = was_pipelined ? liveness.is_live_out(loop.header, units)
                                         : liveness.is_live_in(loop.header, units);
    if (is_shared && facts.original == kNoRegister) {
      stand_in.reg =
          add_register(facts.spilled_from, {.original = reg, .constant = facts.constant});
    } else if (was_pipelined) {
      // The loop's own values do not fit. Without the overlap they may.
      header.loop = {.limit = "registers"};
      infos_[virtual_index(reg)].spilled_from = kNoClass;
    }
  }

  for_each_instruction([&](Instruction& instruction) {
    instruction.for_each_register([&](Register& reg) {
      if (!is_spilled(reg)) return;
      const Register other = stand_ins[function_[reg].whole].reg;
      if (other == kNoRegister) return;
      reg = function_.part_of(other, function_[reg].offset, function_.class_of(reg));
    });
  });
  for (const auto& [reg, stand_in] : stand_ins) {
    if (stand_in.reg != kNoRegister) fill_and_empty(loop, reg, stand_in, liveness);
  }
}

void Spiller::fill_and_empty(const NaturalLoop& loop, Register reg, StandIn stand_in,
                             const Liveness& liveness) {
  if (stand_in.is_written && info(reg).constant != kNotConstant) return;

  const ir::Place place = function_.blocks[loop.header].instructions.back().place;
  std::vector<Instruction> copies;
  const auto insert_copies = [&](BlockIndex block, bool at_start) {
    std::vector<Instruction>& list = function_.blocks[block].instructions;
    list.insert(at_start ? list.begin() : list.end() - 1, copies.begin(), copies.end());
  };
  if (liveness.is_live_in(loop.header, function_.units(reg))) {
    fetch(stand_in.reg, reg, place, copies);
    for (const BlockIndex block : predecessors_[loop.header]) {
      if (!loop.contains(block)) insert_copies(block, /*at_start=*/false);
    }
  }
  if (!stand_in.is_written) return;
  copies.clear();
  append_copy(function_, copies, reg, stand_in.reg, place);
  for (const BlockIndex block : loop.blocks) {
    for (const BlockIndex exit : function_.blocks[block].successors) {
      if (loop.contains(exit) || !liveness.is_live_in(exit, function_.units(reg))) continue;
      const bool is_private = predecessors_[exit].size() == 1;
      insert_copies(is_private ? exit : block, /*at_start=*/is_private);
    }
  }
}

/// A copy reaches a refuge or a slot by itself, if its other end is a register of the same kind.
bool Spiller::copies_directly(const Instruction& copy) const {
  const Register to = copy.results[0];
  const Register from = copy.operands[0];
  const auto is_on_stack = [&](Register reg) {
    return !is_physical(reg) && function_[function_[reg].whole].is_on_stack;
  };
  const ClassIndex left = former_class(to);
  const ClassIndex right = former_class(from);
  if (info(from).constant != kNotConstant && is_spilled(from)) return false;
  if (to == from) return true;
  // With both ends gone, only two registers of one refuge can be copied.
  if (is_spilled(to) && is_spilled(from) && function_.class_of(to) != function_.class_of(from)) {
    return false;
  }
  return left != kNoClass && right != kNoClass &&
         function_.machine.registers.share_units(left, right) &&
         !(is_on_stack(to) && is_on_stack(from)) &&
         (!is_on_stack(to) || function_.class_of(from) == right) &&
         (!is_on_stack(from) || function_.class_of(to) == left);
}

void Spiller::rewrite(Instruction instruction, std::vector<Instruction>& output) {
  bool is_touched = false;
  instruction.for_each_register([&](Register& reg) {
    const Info facts = info(reg);
    is_touched |= facts.spilled_from != kNoClass;
    if (!facts.is_returning) return;
    reg = function_.part_of(facts.original, function_[reg].offset, function_.class_of(reg));
  });
  if (!is_touched || function_.operation(instruction).is(kJoinsParts) ||
      (instruction.operation == kCopy && copies_directly(instruction))) {
    return output.push_back(std::move(instruction));
  }
  if (!instruction.results.empty() && is_spilled(instruction.results[0]) &&
      info(instruction.results[0]).constant != kNotConstant) {
    return;
  }

  SmallVector<Register, 4> replaced;
  SmallVector<Register, 4> temporaries;
  const auto temporary_for = [&](Register reg) {
    const size_t index = std::find(replaced.begin(), replaced.end(), reg) - replaced.begin();
    if (index == replaced.size()) {
      replaced.push_back(reg);
      temporaries.push_back(add_register(former_class(reg), {}));
      function_[temporaries.back()].is_temporary = true;
    }
    return temporaries[index];
  };
  for (Register& operand : instruction.operands) {
    if (!is_spilled(operand)) continue;
    // A constant is made whole, even for a part of it.
    const Register fetched =
        info(operand).constant == kNotConstant ? operand : function_[operand].whole;
    const size_t known = replaced.size();
    const Register temporary = temporary_for(fetched);
    if (replaced.size() != known) fetch(temporary, fetched, instruction.place, output);
    operand = fetched == operand ? temporary
                                 : function_.part_of(temporary, function_[operand].offset,
                                                     function_.class_of(operand));
  }
  if (instruction.operation == kCopy && copies_directly(instruction)) {
    return output.push_back(std::move(instruction));
  }
  const Registers results = instruction.results;
  const ir::Place place = instruction.place;
  for (Register& result : instruction.results) {
    if (is_spilled(result)) result = temporary_for(result);
  }
  output.push_back(std::move(instruction));
  for (const Register result : results) {
    if (is_spilled(result)) append_copy(function_, output, result, temporary_for(result), place);
  }
}

}  // namespace heddle::codegen
