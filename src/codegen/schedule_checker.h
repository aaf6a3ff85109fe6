// Proves that a scheduled function does what its instructions would do one after another. It shares
// nothing with the schedulers but the machine's tables.
//
// It writes out traces: instructions in program order, each with the cycle in which it issues. A
// trace starts with a block and follows every path until all that the block began is over. A
// hardware loop is written out iteration by iteration, and its prologue and epilogue must be
// exactly the parts of those iterations that fall outside it. In each trace, every read must see
// the write before it, accesses that may overlap must keep their order, and no resource may be held
// twice.
#pragma once

#include "codegen/code.h"

namespace heddle::codegen {

/// Names the first fault, and the block whose trace shows it.
Status check_schedule(const Function& function);

}  // namespace heddle::codegen
