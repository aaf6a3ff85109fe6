// Which vector types and operations the core does natively, and at what cost.
#pragma once

#include "transform/scalarize.h"
#include "transform/vector_unit.h"

namespace heddle::xdna {

/// For each register of its result. A shuffle that needs more is smaller as a loop.
constexpr size_t kMostShuffleSteps = 48;

/// A longer vector would only spill.
constexpr unsigned kMostVectorBytes = 1024;

bool is_native_type(ir::Type type);
/// 8x8x8 of i8, or 8x2x8 of i16, into i32.
bool is_native_product(ir::Type left, ir::Type right, ir::Type sums);

/// For what expand_vectors leaves: the operations that selection takes.
transform::VectorSupport vector_support();

extern const transform::VectorUnit kVectorUnit;

}  // namespace heddle::xdna
