// Gives each virtual register a physical one or a stack slot.
//
// Registers choose in turn: those of small classes first, then the long-lived, then the rest in
// program order. One that finds no room evicts others that are used less densely. What is left over
// is spilled, and all begins again.
//
// With an exposed pipeline scheduling comes afterwards, and two values that share a register must
// keep their order. So there it takes the free register that nearby instructions have used least.
#pragma once

#include "codegen/code.h"

namespace heddle::codegen {

struct Allocation {
  /// The classes whose registers it places.
  ClassSet classes = kAllClasses;
  /// By `virtual_index`, for wholes: a physical register, or `kPhysicalRegisters` plus an offset
  /// into the spill area, or kNoRegister.
  std::vector<Register> locations;
  uint32_t spill_bytes = 0;
  uint32_t spill_alignment = 1;

  /// The same for any register, be it physical or a part.
  Register location_of(const Function& function, Register reg) const;
};

/// Adds the copies that spilling needs, but leaves the registers virtual. A pipelined loop whose
/// values do not fit loses its schedule. No class outside `classes` may overlap one within.
Allocation allocate_registers(Function& function, ClassSet classes = kAllClasses);

}  // namespace heddle::codegen
