// `vector.mma` with AVX2: each register of sums takes its products in order.
#pragma once

#include "target/x86/vectors/shuffles.h"

namespace heddle::x86 {

/// `types` are those of the three operands.
Vector multiply_matrices(Graph& graph, const ir::Types& types, const Vector& left,
                         const Vector& right, Vector sums);

}  // namespace heddle::x86
