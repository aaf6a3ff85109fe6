// Selects the vector operations of a function, before its scalar ones. A vector of any width
// becomes as many registers as it needs.
#pragma once

#include "target/x86/operands.h"

namespace heddle::x86 {

void select_vectors(LowBuilder& low, Operands& operands);

}  // namespace heddle::x86
