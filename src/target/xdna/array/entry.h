// Writes, in High IR, the function with which a core starts: it waits for its data, calls the
// user's code, and passes the results on.
#pragma once

#include "target/xdna/array/wiring.h"

namespace heddle::xdna {

/// The loop over the records of crew number `crew`. All rings must have their offsets.
void write_crew_entry(ir::Function& entry, const ir::Pipeline& pipeline,
                      std::span<const Crew> crews, size_t crew);

/// One call of `function` with the arguments in the frame, which fills the core's first windows.
/// The core is `party` of the same `locks` in each of them.
void write_function_entry(ir::Function& entry, const ir::Function& function, int windows,
                          LockCircle locks, int party);

}  // namespace heddle::xdna
