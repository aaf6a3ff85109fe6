// Writes a design as the firmware's transaction, which sets up every lock, port, descriptor and
// program that it uses and so needs nothing from an earlier submission.
#pragma once

#include "target/xdna/array/design.h"

namespace heddle::xdna {

/// Fails where a tile has too few descriptors. The design needs no programs yet.
Status check_descriptors(const Design& design);

/// Fills in all of an executable but its entry, parameters, results, frame and plan.
Result<Executable> emit(const Design& design);

}  // namespace heddle::xdna
