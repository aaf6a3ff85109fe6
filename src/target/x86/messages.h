// Leaves `debug.print` and `debug.fail` to the C library, as `vprintf` and `__assert_fail`. Neither
// takes a variable number of arguments, so both are plain calls.
#pragma once

#include "ir/function.h"

namespace heddle::x86 {

/// Replaces one such operation.
void call_c_library(ir::Function& function, ir::Op message);

}  // namespace heddle::x86
