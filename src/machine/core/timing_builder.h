// The means by which an itinerary is written down. It starts with every operand in cycle 1 and
// nothing held; each itinerary says what differs.
#pragma once

#include "machine/core/timing.h"

namespace heddle::machine {

class TimingBuilder {
 public:
  explicit TimingBuilder(const Instruction& instruction);

  const Timing& result() const { return timing_; }
  const FormInfo& form() const { return form_; }
  bool is_register(unsigned index) const;
  Register reg(unsigned index) const { return operand_of(instruction_, index).reg(); }
  std::optional<unsigned> find_fixed(Register fixed) const;

  void hold(unsigned cycle, std::same_as<Resource> auto... resources) {
    timing_.reservation.held[cycle - 1] |= (resource_bit(resources) | ...);
  }

  /// The units reach r registers through ports of their own, and share the ports to most others.
  void read(unsigned index, unsigned cycle, Resource own_port);
  void write(unsigned index, unsigned cycle, Resource own_port);
  /// Writes the first operand.
  void land(unsigned cycle, Resource own_port) { write(0, cycle, own_port); }

  /// Moves an operand's read, its write or both to `cycle`, with no port.
  void delay(unsigned index, unsigned cycle);
  /// The same, if the form has this fixed register.
  void delay(Register fixed, unsigned cycle);
  void bypass(unsigned index, Bypass bypass);
  OperandTiming& operand(unsigned index) { return timing_.operands[index]; }

  void access(unsigned first_cycle, unsigned last_cycle);
  /// An access that cannot issue while a byte or half-word store is under way.
  void access_data(unsigned cycle);

 private:
  const Instruction& instruction_;
  const FormInfo& form_;
  Timing timing_;
};

/// The itineraries that only vector forms have.
void add_vector_timing(TimingBuilder& timing);

}  // namespace heddle::machine
