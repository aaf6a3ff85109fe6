// Overlaps the iterations of a loop by iterative modulo scheduling (Rau, 1994).
//
// Every iteration has the same schedule and starts a fixed interval after the last. The body is not
// unrolled and registers do not rotate, so a value must be read before the next iteration's lands
// on it. That is rarely a limit, since a result in flight needs no register. Where it is, the value
// is passed along a chain of copies.
#pragma once

#include "codegen/dependence.h"

namespace heddle::codegen {

/// Schedules `loop` at exactly `interval`, in at most `max_stages`, and may add copies of registers
/// that are not of the classes `crowded`. On failure the loop is of no further use.
bool schedule_modulo(Function& function, Block& loop, int interval, int max_stages,
                     ClassSet crowded);

}  // namespace heddle::codegen
