// Selects instructions for scalar arithmetic of every type, with the interpreter's exact results.
#pragma once

#include "ir/evaluate.h"
#include "target/amdgpu/homes.h"

namespace heddle::amdgpu {

/// What the run-time library must do instead: 64-bit division, conversions between floats and
/// `i64`, and 16-bit floats other than to and from `f32`.
bool lacks_operation(const ir::Arithmetic& operation);

/// For an operation of which `ir::is_arithmetic` holds, or `scf.select`. Returns whether it could.
bool select_arithmetic(const ir::Function& function, ir::Op op, Homes& homes, LowBuilder& low);

/// The lowest 64 bits of the product.
Wide multiply(LowBuilder& low, const Wide& left, const Wide& right);

}  // namespace heddle::amdgpu
