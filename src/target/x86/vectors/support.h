// Which vector operations the back end does itself, and what they cost.
#pragma once

#include "ir/evaluate.h"
#include "target/x86/forms.h"
#include "transform/scalarize.h"
#include "transform/vector_unit.h"

namespace heddle::x86 {

/// What `transform::scalarize` may leave. Without AVX2 that is nothing.
transform::VectorSupport vector_support(Level level);

extern const transform::VectorUnit kAvx2;

/// What a lane-wise operation or a reduction does to one lane.
ir::Arithmetic lane_operation(const ir::Function& function, const ir::OpData& op);

}  // namespace heddle::x86
