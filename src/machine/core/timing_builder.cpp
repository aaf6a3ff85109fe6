#include "machine/core/timing_builder.h"

namespace heddle::machine {
namespace {

using enum Register;
using enum Resource;

std::optional<Resource> write_port(Register reg, Resource own_port) {
  if (file_of(reg) == RegisterFile::kAccumulator) return kAccumulatorWrite;
  if (file_of(reg) == RegisterFile::kFifo) return kFifoWrite;
  switch (family_of(reg)) {
    case kR0:
    case kPair0: return own_port;
    case kP0: return kPWrite;
    case kM0: return kMWrite;
    case kDn0: return kDnWrite;
    case kDj0: return kDjWrite;
    case kDc0: return kDcWrite;
    case kSrsSign0: return kSrsSignWrite;
    case kUpsSign0: return kUpsSignWrite;
    case kPackSign0: return kPackSignWrite;
    case kUnpackSign0: return kUnpackSignWrite;
    case kVaddSign0: return kVaddSignWrite;
    default: return std::nullopt;
  }
}

std::optional<Resource> read_port(Register reg, Resource own_port) {
  if (file_of(reg) == RegisterFile::kAccumulator) return kAccumulatorRead;
  if (file_of(reg) == RegisterFile::kFifo) return kFifoRead;
  if (family_of(reg) == kR0 || family_of(reg) == kPair0) return own_port;
  if (reg == kSp || (reg >= kP0 && reg <= kDc0Last)) return kAddressRead;
  return std::nullopt;
}

}  // namespace

TimingBuilder::TimingBuilder(const Instruction& instruction)
    : instruction_(instruction), form_(info(instruction.form)) {
  for (unsigned index = 0; index < form_.operand_count; ++index) {
    timing_.operands[index] = {form_.operands[index].is_read, form_.operands[index].is_written};
  }
}

bool TimingBuilder::is_register(unsigned index) const {
  return index >= form_.shown_count || !is_immediate(form_.operands[index].operand_class);
}

std::optional<unsigned> TimingBuilder::find_fixed(Register fixed) const {
  for (unsigned index = form_.shown_count; index < form_.operand_count; ++index) {
    if (form_.operands[index].field < 0 && form_.operands[index].fixed == fixed) return index;
  }
  return std::nullopt;
}

void TimingBuilder::read(unsigned index, unsigned cycle, Resource own_port) {
  operand(index).read_cycle = cycle;
  if (const auto port = read_port(reg(index), own_port)) hold(cycle, *port);
}

void TimingBuilder::write(unsigned index, unsigned cycle, Resource own_port) {
  operand(index).write_cycle = cycle;
  if (const auto port = write_port(reg(index), own_port)) hold(cycle, *port);
}

void TimingBuilder::delay(unsigned index, unsigned cycle) {
  if (operand(index).read_cycle != 0) operand(index).read_cycle = cycle;
  if (operand(index).write_cycle != 0) operand(index).write_cycle = cycle;
}

void TimingBuilder::delay(Register fixed, unsigned cycle) {
  if (const auto index = find_fixed(fixed)) delay(*index, cycle);
}

void TimingBuilder::bypass(unsigned index, Bypass bypass) {
  if (operand(index).read_cycle != 0) operand(index).read_bypass = bypass;
  if (operand(index).write_cycle != 0) operand(index).write_bypass = bypass;
}

void TimingBuilder::access(unsigned first_cycle, unsigned last_cycle) {
  timing_.first_memory_cycle = first_cycle;
  timing_.last_memory_cycle = last_cycle;
}

void TimingBuilder::access_data(unsigned cycle) {
  timing_.reservation.avoided = resource_bit(kPartWordStore);
  access(cycle, cycle);
}

}  // namespace heddle::machine
