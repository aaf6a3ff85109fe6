#include "sim/core/step_builder.h"

#include <algorithm>

#include "sim/core/operations.h"

namespace heddle::sim {

using machine::Register;

Register StepBuilder::reg(unsigned index) const {
  return operand_of(timed_->instruction, index).reg();
}

bool StepBuilder::is_immediate(unsigned index) const {
  return index < form().shown_count && machine::is_immediate(form().operands[index].operand_class);
}

std::optional<unsigned> StepBuilder::find_implied(Register implied) const {
  for (unsigned index = form().shown_count; index < form().operand_count; ++index) {
    if (reg(index) == implied) return index;
  }
  return std::nullopt;
}

Source StepBuilder::read(unsigned index) const {
  const machine::OperandTiming& timing = timed_->timing.operands[index];
  assert(timing.read_cycle != 0 && !is_immediate(index));
  return {cells_of(reg(index)).front(), timing.read_cycle, timing.read_bypass};
}

Source StepBuilder::add(Handler handler, const Inputs& inputs) {
  assert(next_temporary_ < kFirstTemporary + kFrameCells);
  const auto& [a, b, c, immediate] = inputs;
  const Source result{next_temporary_++, std::max({a.cycle, b.cycle, c.cycle})};
  Step step{{handler, result.cell, a.cell, b.cell, c.cell, immediate}};
  step.cycle = result.cycle;
  step.bypass = a.bypass;
  // A register that is read before the other inputs are there must be kept until then.
  for (const auto& [source, cell] :
       {std::pair{a, &step.operation.a}, std::pair{b, &step.operation.b},
        std::pair{c, &step.operation.c}}) {
    if (source.cycle < step.cycle && source.cell < kZeroCell) {
      *cell = add(operations::copy, {source}).cell;
    }
  }
  bundle_.steps.push_back(step);
  return result;
}

Source StepBuilder::add_optional(Handler handler, const Inputs& inputs) {
  const Source result = add(handler, inputs);
  bundle_.steps.back().is_optional = true;
  return result;
}

Source StepBuilder::constant(uint32_t value) {
  return add(operations::constant, {.immediate = value});
}

uint32_t StepBuilder::mask(unsigned index) const { return low_mask(width_in_bits(reg(index))); }

void StepBuilder::write(unsigned index, Source value, unsigned word) {
  const machine::OperandTiming& timing = timed_->timing.operands[index];
  assert(value.cell >= kFirstTemporary && value.cycle <= timing.write_cycle);
  assert(timing.write_cycle <= kFrames);
  const Register target = reg(index);
  bundle_.steps.push_back({{operations::copy, cells_of(target)[word], value.cell},
                           Step::Stage::kLand,
                           timing.write_cycle,
                           timing.write_bypass});
  if (target == Register::kLs || target == Register::kLe || target == Register::kLc) {
    const Operation set_up{
        .run = operations::set_up_loop, .a = cell_of(Register::kLe), .immediate = bundle_.address};
    bundle_.steps.push_back({set_up, Step::Stage::kAfterLanding, timing.write_cycle});
    bundle_.arms_loop |= target != Register::kLs;
  }
}

void StepBuilder::write_copy(unsigned index, Source value) {
  const Handler handler = mask(index) == UINT32_MAX ? operations::copy : operations::copy_masked;
  write(index, add(handler, {.a = value, .immediate = mask(index)}));
}

}  // namespace heddle::sim
