#include "sim/core/step_builder.h"

#include <algorithm>
#include <utility>

#include "sim/core/vector_operations.h"

namespace heddle::sim {
namespace {

using machine::Register;

uint8_t width_of(Source source) {
  assert(std::has_single_bit(source.cells));
  return std::countr_zero(source.cells);
}

Handler copier_of(Source value) {
  return value.cells == 1 ? operations::copy : operations::copy_vector;
}

}  // namespace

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

Source StepBuilder::read_part(unsigned index, unsigned word, unsigned count) const {
  const machine::OperandTiming& operand = timing().operands[index];
  assert(operand.read_cycle != 0 && !is_immediate(index));
  return {cells_of(reg(index))[word], operand.read_cycle, static_cast<uint8_t>(count),
          operand.read_bypass != machine::Bypass::kNone};
}

// The result of vlda.ups is made in its frame's last cycle and lands in the next. It has the far
// end of the frame to itself, so that the frame's next bundle leaves it alone.
Cell StepBuilder::allocate(unsigned count, unsigned cycle) {
  constexpr Cell kFarEnd = kFirstTemporary + kFrameCells - kAccumulatorCells;
  if (cycle == kFrames) return kFarEnd;
  assert(next_temporary_ + count <= kFarEnd);
  return std::exchange(next_temporary_, next_temporary_ + count);
}

Source StepBuilder::add(Handler handler, const Inputs& inputs, unsigned count) {
  std::array sources{inputs.a, inputs.b, inputs.c};
  const uint8_t cycle = std::ranges::max(sources, {}, &Source::cycle).cycle;
  bool is_late = false;
  for (Source& source : sources) {
    // A register that is read before the other inputs are there must be kept until then.
    if (source.cycle < cycle && source.cell < kZeroCell) source = copy(source);
    is_late |= source.cycle == cycle && source.is_late;
  }
  const auto& [a, b, c] = sources;
  const Source result{allocate(count, cycle), cycle, static_cast<uint8_t>(count), is_late};
  Operation operation{handler, result.cell, a.cell, b.cell, c.cell, inputs.immediate};
  operation.widths = {width_of(result), width_of(a), width_of(b), width_of(c)};
  bundle_.steps.push_back(
      {operation, is_late ? Step::Stage::kLateRead : Step::Stage::kRead, cycle});
  return result;
}

Source StepBuilder::add_access(Step::Access access, Handler handler, const Inputs& inputs,
                               unsigned count) {
  const Source result = add(handler, inputs, count);
  bundle_.steps.back().access = access;
  return result;
}

Source StepBuilder::copy(Source value) { return add(copier_of(value), {value}, value.cells); }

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
  const machine::OperandTiming& operand = timing().operands[index];
  assert(value.cell >= kZeroCell && value.cycle <= operand.write_cycle);
  const Register target = reg(index);
  Operation landing{copier_of(value), cells_of(target)[word], value.cell};
  landing.widths = {width_of(value), width_of(value)};
  const bool is_early = operand.write_bypass != machine::Bypass::kNone;
  bundle_.steps.push_back(
      {landing, is_early ? Step::Stage::kEarlyLand : Step::Stage::kLand, operand.write_cycle});
  if (target == Register::kLs || target == Register::kLe || target == Register::kLc) {
    const Operation set_up{
        .run = operations::set_up_loop, .a = cell_of(Register::kLe), .immediate = bundle_.address};
    bundle_.steps.push_back({set_up, Step::Stage::kAfterLanding, operand.write_cycle});
    bundle_.arms_loop |= target != Register::kLs;
  }
}

void StepBuilder::write_copy(unsigned index, Source value) {
  const Handler handler = mask(index) == UINT32_MAX ? operations::copy : operations::copy_masked;
  write(index, add(handler, {.a = value, .immediate = mask(index)}));
}

void StepBuilder::write_flags() {
  for (unsigned index = form().shown_count; index < form().operand_count; ++index) {
    const bool is_status = reg(index) >= Register::kSrCarry && reg(index) < Register::kCrSat;
    if (!is_status || !form().operands[index].is_written) continue;
    write(index, kUndefined);
    bundle_.steps.back().is_optional = true;
  }
}

}  // namespace heddle::sim
