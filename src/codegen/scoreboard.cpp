#include "codegen/scoreboard.h"

#include <algorithm>

namespace heddle::codegen {
namespace {

void raise(int& value, int least) { value = std::max(value, least); }

}  // namespace

Scoreboard::Scoreboard(const Machine& machine)
    : machine_(&machine), loaded_(machine.memory_cycle - 1), stored_(loaded_) {}

void Scoreboard::note(const Touch& touch) {
  if (touch.moment.cycle <= 0) return;
  if (touched_[touch.unit]) {
    for (Touch& known : touches_) {
      if (known.unit == touch.unit && known.is_write == touch.is_write &&
          known.moment.bypass == touch.moment.bypass) {
        return raise(known.moment.cycle, touch.moment.cycle);
      }
    }
  }
  touched_[touch.unit] = true;
  touches_.push_back(touch);
}

void Scoreboard::add(const Instruction& instruction, int cycle) {
  const Variant& variant = *instruction.variant;
  reservations_.add(variant, cycle);
  const auto touch = [&](Register reg, bool is_write, Moment moment) {
    if (moment.cycle == 0 || !is_physical(reg)) return;
    for (const Unit unit : machine_->registers.units(reg)) {
      note({uint16_t(unit), is_write, {cycle + moment.cycle, moment.bypass}});
    }
  };
  for (size_t i = 0; i < instruction.results.size(); ++i) {
    touch(instruction.results[i], true, variant.write(i));
  }
  for (size_t i = 0; i < instruction.operands.size(); ++i) {
    touch(instruction.operands[i], false, variant.read(i));
  }
  const Operation& operation = machine_->operations[instruction.operation];
  if (operation.is(kLoads)) raise(loaded_, cycle + variant.last_memory_cycle);
  if (operation.is(kStores)) raise(stored_, cycle + variant.last_memory_cycle);
  raise(settled_, cycle + variant.settling);
}

void Scoreboard::merge(const Scoreboard& other, int cycle) {
  reservations_.merge(other.reservations_, cycle);
  if (other.settled_ <= cycle) return;
  for (Touch touch : other.touches_) {
    touch.moment.cycle -= cycle;
    note(touch);
  }
  raise(loaded_, other.loaded_ - cycle);
  raise(stored_, other.stored_ - cycle);
  raise(settled_, other.settled_ - cycle);
}

void Scoreboard::forget_before(int cycle) {
  std::erase_if(touches_, [&](const Touch& touch) { return touch.moment.cycle <= cycle; });
}

int Scoreboard::earliest(const Instruction& instruction, const Variant& timing) const {
  int cycle = 0;
  const auto follow = [&](Register reg, bool is_write, Moment own) {
    if (own.cycle == 0 || !is_physical(reg)) return;
    for (const Unit unit : machine_->registers.units(reg)) {
      if (!touched_[unit]) continue;
      for (const Touch& touch : touches_) {
        if (touch.unit != unit) continue;
        if (touch.is_write) {
          raise(cycle, is_write ? write_after_write(touch.moment, own)
                                : read_after_write(touch.moment, own));
        } else if (is_write) {
          raise(cycle, write_after_read(touch.moment, own));
        }
      }
    }
  };
  for (size_t i = 0; i < instruction.operands.size(); ++i) {
    follow(instruction.operands[i], false, timing.read(i));
  }
  for (size_t i = 0; i < instruction.results.size(); ++i) {
    follow(instruction.results[i], true, timing.write(i));
  }
  const Operation& operation = machine_->operations[instruction.operation];
  if (operation.is(kLoads | kStores)) raise(cycle, stored_ - timing.first_memory_cycle + 1);
  if (operation.is(kStores)) raise(cycle, loaded_ - timing.first_memory_cycle + 1);
  return cycle;
}

}  // namespace heddle::codegen
