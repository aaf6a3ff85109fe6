// The means by which an instruction's meaning is written down. Operands are named by their index
// or, if implied, by their register; the timing table then decides each step's cycle.
#pragma once

#include "sim/core/lowering.h"

namespace heddle::sim {

/// Cells, and the first cycle in which the instruction may read them.
struct Source {
  Cell cell = kZeroCell;
  uint8_t cycle = 1;
  uint8_t cells = 1;
  /// Within that cycle, they are to be read after the early landings.
  bool is_late = false;

  /// `count` of the cells, from the one numbered `first`.
  Source part(unsigned first, unsigned count) const {
    return {static_cast<Cell>(cell + first), cycle, static_cast<uint8_t>(count), is_late};
  }
};

constexpr Source kZero{kZeroCell};
constexpr Source kOne{kOneCell};
/// For a result that no source defines. Like kZero, it has a `part` as wide as a vector.
constexpr Source kUndefined{kUndefinedCell};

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

  const machine::Timing& timing() const { return timed_->timing; }
  /// How many cells an operand's register has.
  unsigned cells(unsigned index) const { return cells_of(reg(index)).size(); }

  Source read(unsigned index) const { return read_part(index, 0, cells(index)); }
  Source read(machine::Register implied) const { return read(*find_implied(implied)); }
  Source read_part(unsigned index, unsigned word, unsigned count) const;

  /// Adds an operation in the cycle of its latest input, and returns its result of `count` cells.
  Source add(Handler handler, const Inputs& inputs, unsigned count = 1);
  Source add_optional(Handler handler, const Inputs& inputs);
  Source add_access(Step::Access access, Handler handler, const Inputs& inputs, unsigned count = 1);
  Source copy(Source value);
  Source constant(uint32_t value);

  /// The bits that an operand's register has.
  uint32_t mask(unsigned index) const;
  /// Lands a value that has no bits outside `mask(index)`, in a register from that word on.
  void write(unsigned index, Source value, unsigned word = 0);
  void write(machine::Register implied, Source value) { write(*find_implied(implied), value); }
  /// Reads `value` and lands as much of it as the register holds.
  void write_copy(unsigned index, Source value);
  /// Lands garbage in the status registers that the instruction writes: no source defines them.
  void write_flags();

 private:
  Cell allocate(unsigned count, unsigned cycle);

  LoweredBundle& bundle_;
  const TimedInstruction* timed_ = nullptr;
  Cell next_temporary_ = kFirstTemporary;
};

}  // namespace heddle::sim
