#include "codegen/scoreboard.h"

namespace heddle::codegen {
namespace {

void raise(int& value, int least) { value = std::max(value, least); }

}  // namespace

Scoreboard::Scoreboard(const Machine& machine)
    : machine_(&machine), loaded_(machine.memory_cycle - 1), stored_(loaded_) {}

void Scoreboard::add(const Instruction& instruction, int cycle) {
  const Variant& variant = *instruction.variant;
  reservations_.add(variant, cycle);
  for (size_t i = 0; i < instruction.results.size(); ++i) {
    if (variant.write_cycle(i) == 0) continue;
    raise(written_[instruction.results[i]], cycle + variant.write_cycle(i));
  }
  for (size_t i = 0; i < instruction.operands.size(); ++i) {
    if (variant.read_cycle(i) == 0) continue;
    raise(read_[instruction.operands[i]], cycle + variant.read_cycle(i));
  }
  const Operation& operation = machine_->operations[instruction.operation];
  if (operation.is(kLoads)) raise(loaded_, cycle + variant.last_memory_cycle);
  if (operation.is(kStores)) raise(stored_, cycle + variant.last_memory_cycle);
  raise(settled_, cycle + variant.settling);
}

void Scoreboard::merge(const Scoreboard& other, int cycle) {
  reservations_.merge(other.reservations_, cycle);
  if (other.settled_ <= cycle) return;
  for (Register reg = 0; reg < kPhysicalRegisters; ++reg) {
    raise(written_[reg], other.written_[reg] - cycle);
    raise(read_[reg], other.read_[reg] - cycle);
  }
  raise(loaded_, other.loaded_ - cycle);
  raise(stored_, other.stored_ - cycle);
  raise(settled_, other.settled_ - cycle);
}

int Scoreboard::earliest(const Instruction& instruction, const Variant& timing) const {
  int cycle = 0;
  for (size_t i = 0; i < instruction.operands.size(); ++i) {
    if (timing.read_cycle(i) == 0) continue;
    raise(cycle, written_[instruction.operands[i]] - timing.read_cycle(i) + 1);
  }
  for (size_t i = 0; i < instruction.results.size(); ++i) {
    if (timing.write_cycle(i) == 0) continue;
    const Register reg = instruction.results[i];
    raise(cycle, std::max(written_[reg] + 1, read_[reg]) - timing.write_cycle(i));
  }
  const Operation& operation = machine_->operations[instruction.operation];
  if (operation.is(kLoads | kStores)) raise(cycle, stored_ - timing.first_memory_cycle + 1);
  if (operation.is(kStores)) raise(cycle, loaded_ - timing.first_memory_cycle + 1);
  return cycle;
}

}  // namespace heddle::codegen
