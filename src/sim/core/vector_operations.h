// The handlers of operations whose operands have several cells; Operation::widths says how many.
#pragma once

#include "sim/core/operations.h"
#include "sim/core/vector.h"

namespace heddle::sim::operations {

Next copy_vector(const Operation* operation, CoreState& state);

/// Returns whether the core goes on.
bool call_vector(const Operation* operation, CoreState& state, VectorFunction function);

template <VectorFunction kFunction>
Next compute_vector(const Operation* operation, CoreState& state) {
  return call_vector(operation, state, kFunction) ? next(operation, state) : operation;
}

/// At a + b + immediate, which must be a multiple of the size. The store is of c.
Next load_vector(const Operation* operation, CoreState& state);
Next store_vector(const Operation* operation, CoreState& state);
/// Of the first half of c, the bytes whose place in the second half is not zero.
Next store_some(const Operation* operation, CoreState& state);

/// Four table entries of `immediate` bytes, at the addresses in a, each in a 64-bit lane.
Next look_up(const Operation* operation, CoreState& state);

/// A bank serves one access a cycle. These come before each of several accesses in one cycle, and
/// have its address.
Next take_first_bank(const Operation* operation, CoreState& state);
Next take_bank(const Operation* operation, CoreState& state);

}  // namespace heddle::sim::operations
