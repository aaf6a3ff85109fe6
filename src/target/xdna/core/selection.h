// Turns a legal High IR function into Low IR, in place.
//
// Each operation is selected on its own, but may absorb the ones that feed it: a multiplication, a
// comparison with zero, an address. What nothing else needs is then dead, and refine.h removes it.
#pragma once

#include "ir/module.h"

namespace heddle::xdna {

/// With `optimize`, counted loops become hardware loops, and accesses carry their aliasing.
Status select_function(ir::Function& function, bool optimize);

/// Gives `function`, of type `(i32, i32) -> (i32, i32)`, the Low IR of an unsigned division: the
/// quotient and the remainder.
void write_division(ir::Function& function);

}  // namespace heddle::xdna
