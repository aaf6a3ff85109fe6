#include "codegen/spiller.h"

#include <limits>

namespace heddle::codegen {

Spiller::Spiller(Function& function) : function_(function), info_(function.classes.size()) {
  std::vector<bool> is_defined(info_.size());
  for (const Block& block : function.blocks) {
    for (const Instruction& instruction : block.instructions) {
      for (const Register reg : instruction.results) {
        info_[reg].constant.reset();
        if (!is_defined[reg] && function.operation(instruction).is(kRematerializes)) {
          info_[reg].constant = instruction;
        }
        is_defined[reg] = true;
      }
    }
  }
}

float Spiller::cost_factor(Register reg) const {
  if (info_[reg].is_temporary) return std::numeric_limits<float>::infinity();
  return info_[reg].constant ? 0.25F : 1;
}

Register Spiller::add_register(ClassIndex register_class, Info info) {
  info_.push_back(std::move(info));
  return function_.add_register(register_class);
}

void Spiller::spill(const std::vector<Register>& registers, const Liveness& liveness) {
  spilled_from_.assign(function_.classes.size(), std::nullopt);
  for (const Register reg : registers) {
    if (info_[reg].is_temporary) unreachable("one instruction needs more registers than exist");
    spilled_from_[reg] = function_.classes[reg];
  }
  const Predecessors predecessors = find_predecessors(function_);
  for (BlockIndex block = 0; block < function_.blocks.size(); ++block) {
    if (!function_.blocks[block].is_hardware_loop()) continue;
    protect_loop(block, preheader_of(predecessors, block), liveness);
  }
  for (const Register reg : registers) {
    if (!is_spilled(reg) || info_[reg].constant) continue;
    function_.classes[reg] = function_.machine.classes[function_.classes[reg]].refuge;
    if (function_.classes[reg] == kStackClass) ++function_.spills;
  }
  for (Block& block : function_.blocks) {
    std::vector<Instruction> output;
    output.reserve(block.instructions.size());
    for (Instruction& instruction : block.instructions) rewrite(std::move(instruction), output);
    block.instructions = std::move(output);
  }
}

void Spiller::protect_loop(BlockIndex loop, BlockIndex preheader, const Liveness& liveness) {
  Block& body = function_.blocks[loop];
  std::vector<Register> spilled;
  for (const Instruction& instruction : body.instructions) {
    instruction.for_each_register([&](Register reg) {
      if (is_spilled(reg)) spilled.push_back(reg);
    });
  }
  std::sort(spilled.begin(), spilled.end());
  spilled.erase(std::unique(spilled.begin(), spilled.end()), spilled.end());

  const bool was_pipelined = body.is_pipelined();
  for (const Register reg : spilled) {
    if (info_[reg].is_stand_in || !liveness.crosses_edge(loop, reg)) {
      if (!was_pipelined) continue;
      // The loop's own values do not fit. Without the overlap they may.
      body.loop = {.limit = "registers"};
      spilled_from_[reg].reset();
      continue;
    }
    const Register stand_in = add_register(function_.classes[reg],
                                           {.is_stand_in = true, .constant = info_[reg].constant});
    bool is_written = false;
    for (Instruction& instruction : body.instructions) {
      for (const Register result : instruction.results) is_written |= result == reg;
      instruction.for_each_register([&](Register& each) { each = each == reg ? stand_in : each; });
    }
    const ir::Place place = body.instructions.back().place;
    std::optional<Instruction>& constant = info_[stand_in].constant;
    if (constant) constant->results = {stand_in};
    if (liveness.is_live_in(loop, reg)) {
      function_.blocks[preheader].insert_before_end(
          constant.value_or(make_copy(stand_in, reg, place)));
    }
    if (is_written && !constant && liveness.is_live_out(loop, reg)) {
      auto& exit = function_.blocks[body.successors[1]].instructions;
      if (liveness.is_live_in(body.successors[1], reg)) {
        exit.insert(exit.begin(), make_copy(reg, stand_in, place));
      }
    }
  }
}

void Spiller::rewrite(Instruction instruction, std::vector<Instruction>& output) {
  if (!instruction.results.empty() && is_spilled(instruction.results[0]) &&
      info_[instruction.results[0]].constant) {
    return;
  }
  const bool is_copy = instruction.operation == kCopy;
  SmallVector<Register, 4> replaced;
  SmallVector<Register, 4> temporaries;
  const auto temporary_for = [&](Register reg, ClassIndex register_class) {
    const size_t index = std::find(replaced.begin(), replaced.end(), reg) - replaced.begin();
    if (index == replaced.size()) {
      replaced.push_back(reg);
      temporaries.push_back(add_register(register_class, {.is_temporary = true}));
    }
    return temporaries[index];
  };

  for (Register& operand : instruction.operands) {
    // A copy reaches a refuge by itself, unless both its ends are on the stack.
    const bool is_between_slots = is_copy && !instruction.is_idle_copy() &&
                                  function_.classes[operand] == kStackClass &&
                                  function_.classes[instruction.results[0]] == kStackClass;
    if (!is_between_slots && (!is_spilled(operand) || (is_copy && !info_[operand].constant))) {
      continue;
    }
    const size_t known = replaced.size();
    const Register temporary =
        temporary_for(operand, is_between_slots ? 0 : *spilled_from_[operand]);
    if (replaced.size() != known) {
      output.push_back(
          info_[operand].constant.value_or(make_copy(temporary, operand, instruction.place)));
      output.back().results = {temporary};
    }
    operand = temporary;
  }
  const Registers results = instruction.results;
  for (Register& result : instruction.results) {
    if (!is_copy && is_spilled(result)) result = temporary_for(result, *spilled_from_[result]);
  }
  output.push_back(instruction);
  for (size_t i = 0; i < results.size(); ++i) {
    if (results[i] == instruction.results[i]) continue;
    output.push_back(make_copy(results[i], instruction.results[i], instruction.place));
  }
}

}  // namespace heddle::codegen
