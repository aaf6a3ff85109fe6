// The second step of legalization: puts every integer in 32-bit words, the width of a register.
//
// An `i64` becomes two words. An `i8` or `i16` becomes one, whose upper bits hold anything: sums
// and products do not care, so it is extended only where they would show. Running it again on its
// own output changes nothing that matters.
#pragma once

#include "ir/module.h"

namespace heddle::xdna {

/// Expects what expand_operations leaves. Calls are rewritten to match their callees' new types.
Status split_into_words(ir::Function& function);

}  // namespace heddle::xdna
