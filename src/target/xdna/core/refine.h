// Improves freshly selected Low IR, where it is plain which instructions are needed and in what
// order: results go straight to the class that uses them, increments join loads and stores, and
// tight loops shed what does not change.
#pragma once

#include "codegen/low_ir.h"

namespace heddle::xdna {

void refine(const codegen::LowIr& low, ir::Function& function);

}  // namespace heddle::xdna
