// Checks every rule that passes and targets rely on: types, terminators, dominance and symbols.
#pragma once

#include "ir/module.h"

namespace heddle::ir {

/// Returns the first broken rule, with its place. A call needs a definition or a declaration.
Status verify(const Module& module);
Status verify(const Function& function);

}  // namespace heddle::ir
