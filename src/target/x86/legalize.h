// Leaves only the High IR that x86-64 has instructions for. The rest becomes simpler operations, or
// calls of the run-time library.
#pragma once

#include "target/x86/forms.h"
#include "transform/pass_manager.h"

namespace heddle::x86 {

/// `module` is lowered. With `optimize`, the loops that stand in for vectors are tightened.
Status legalize(ir::Module& module, Level level, bool optimize,
                const transform::PassOptions& passes);

}  // namespace heddle::x86
