// Selects the vector operations of a function, before its scalar ones. A vector of any width becomes
// as many registers as it needs.
#pragma once

#include "target/x86/operands.h"
#include "transform/scalarize.h"

namespace heddle::x86 {

/// What `transform::scalarize` may leave. Without AVX2 that is nothing.
transform::VectorSupport vector_support(Level level);

void select_vectors(LowBuilder& low, Operands& operands);

}  // namespace heddle::x86
