// Joins a short loop over vectors with the loop around it.
//
// Filling and draining the pipeline takes some 25 cycles each time a loop starts, which is a third
// of a row of matrix tiles. One loop over all tiles pays that once, and for it computes its
// addresses from two counters, in slots that vector code leaves idle.
#pragma once

#include "ir/function.h"

namespace heddle::xdna {

void flatten_loops(ir::Function& function);

}  // namespace heddle::xdna
