// The means by which an instruction's meaning is written down. Operands are named by their index
// or, if implied, by their register; the timing table then decides each step's cycle.
#pragma once

#include "sim/core/lowering.h"

namespace heddle::sim {

/// A cell, and the first cycle in which the instruction may read it.
struct Source {
  Cell cell = kZeroCell;
  uint8_t cycle = 1;
  machine::Bypass bypass = machine::Bypass::kNone;
};

constexpr Source kZero{kZeroCell};
constexpr Source kOne{kOneCell};

/// An operation's inputs.
struct Inputs {
  Source a = kZero;
  Source b = kZero;
  Source c = kZero;
  uint32_t immediate = 0;
};

class StepBuilder {
 public:
  explicit StepBuilder(LoweredBundle& bundle) : bundle_(bundle) {}

  /// All that follows is about this instruction of the bundle.
  void begin(const TimedInstruction& timed) { timed_ = &timed; }

  const machine::FormInfo& form() const { return timed_->form(); }
  machine::Register reg(unsigned index) const;
  uint32_t immediate(unsigned index) const { return timed_->instruction.operands[index].value; }
  bool is_immediate(unsigned index) const;
  /// The index of the implied operand that is this register.
  std::optional<unsigned> find_implied(machine::Register implied) const;

  Source read(unsigned index) const;
  Source read(machine::Register implied) const { return read(*find_implied(implied)); }

  /// Adds an operation in the cycle of its latest input, and returns its result.
  Source add(Handler handler, const Inputs& inputs);
  Source add_optional(Handler handler, const Inputs& inputs);
  Source constant(uint32_t value);

  /// The bits that an operand's register has.
  uint32_t mask(unsigned index) const;
  /// Lands a value that has no bits outside `mask(index)`, in a register or one word of it.
  void write(unsigned index, Source value, unsigned word = 0);
  void write(machine::Register implied, Source value) { write(*find_implied(implied), value); }
  /// Reads `value` and lands as much of it as the register holds.
  void write_copy(unsigned index, Source value);

 private:
  LoweredBundle& bundle_;
  const TimedInstruction* timed_ = nullptr;
  Cell next_temporary_ = kFirstTemporary;
};

}  // namespace heddle::sim
