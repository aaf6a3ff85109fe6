// Writes a design as the firmware's transaction, which sets up every lock, port, descriptor and
// program that it uses and so needs nothing from an earlier submission.
#pragma once

#include "target/xdna/array/design.h"

namespace heddle::xdna {

/// Fills in all of an executable but its entry, parameters, results, frame and plan. Fails where a
/// tile has too few descriptors.
Result<Executable> emit(const Design& design);

}  // namespace heddle::xdna
