// Chooses modulo schedules for a function's hardware loops, before registers are allocated.
//
// A schedule of n stages needs at least n trips, and a chain of two loads at an interval of two has
// ten. So a loop whose count is known only at run time gets up to three versions, each with fewer
// stages than the last, and the count picks the fastest that it can fill.
#pragma once

#include "codegen/code.h"

namespace heddle::codegen {

/// Loops that gain nothing, or that are too large, are left for the list scheduler.
void pipeline_loops(Function& function);

}  // namespace heddle::codegen
