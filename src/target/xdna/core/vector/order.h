// Orders the vector instructions of each block so that few values wait in registers.
//
// Selection finishes one operation, for all chunks of a vector, before it starts the next. There
// are only 12 x registers and 5 accumulators, so each value is moved down to where it is first
// needed, and a long vector goes through a run of operations one chunk at a time.
#pragma once

#include "codegen/low_ir.h"

namespace heddle::xdna {

void order_for_registers(const codegen::LowIr& low, ir::Function& function);

}  // namespace heddle::xdna
