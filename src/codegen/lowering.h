// Takes Low IR out of SSA form, and spells out what it leaves implied: the calling convention,
// results that overwrite an operand, and operands that must lie in a certain register.
//
// All of these become copies, made without thought, for the coalescer to remove. A block argument
// passes through a register of its own (Sreedhar and others, 1999, method I), so the order of the
// copies on an edge never matters.
#pragma once

#include "codegen/code.h"
#include "codegen/low_ir.h"

namespace heddle::codegen {

/// Finds the generated function of a name, or null.
using Callees = SideTable<ir::Name, const Function*>;

/// Fills `function`, which is new, from verified Low IR. Fails on a malformed hardware loop.
Status lower(const LowIr& low, const ir::Function& source, const Callees& callees,
             Function& function);

}  // namespace heddle::codegen
