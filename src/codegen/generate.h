// The shared half of a back end: from one function of Low IR to scheduled instructions.
#pragma once

#include "codegen/allocator.h"
#include "codegen/lowering.h"

namespace heddle::codegen {

enum class Effort : uint8_t {
  /// One instruction at a time. It relies on no analysis of dependences.
  kSerial,
  /// Scheduled, but no code is copied.
  kCompact,
  kFast,
};

/// Fills `function`, which is new, from verified Low IR. A callee that has been generated tells
/// exactly what it clobbers.
Status generate(const LowIr& low, const ir::Function& source, const Callees& callees, Effort effort,
                Function& function);

/// For a target that takes the steps itself: coalesces, allocates, checks and applies, for the
/// registers of `classes` alone. Spills count from the start of the allocation's own spill area.
Result<Allocation> assign_registers(Function& function, ClassSet classes);

}  // namespace heddle::codegen
