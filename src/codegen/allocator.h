// Gives each virtual register a physical one or a stack slot, by optimistic graph colouring
// (Briggs, Cooper and Torczon, 1994).
//
// Scheduling comes afterwards, and two values that share a register must keep their order. So among
// the free registers it takes the one that the nearby instructions have used least.
#pragma once

#include "codegen/code.h"

namespace heddle::codegen {

struct Allocation {
  /// By register. Stack slot n is location `kPhysicalRegisters + n`.
  std::vector<Register> locations;
  uint32_t stack_slots = 0;
};

/// Adds the copies that spilling needs, but leaves the registers virtual. A pipelined loop whose
/// values do not fit loses its schedule.
Allocation allocate_registers(Function& function);

}  // namespace heddle::codegen
