// The meaning of the FIFO accesses, which stream vectors and block floats from and to any address.
//
// A FIFO register holds the bytes between the program and memory, and its position register counts
// them. Each instruction reaches at most one aligned block of 64 bytes. So a load stream stands at
// its pointer less its position, and a store stream at its pointer plus its position.
#pragma once

#include "sim/core/step_builder.h"

namespace heddle::sim {

/// vlda.fill, vlda.pop and those of unit B.
void lower_fifo_load(StepBuilder& steps);
/// vst.push and vst.flush.
void lower_fifo_store(StepBuilder& steps);

}  // namespace heddle::sim
