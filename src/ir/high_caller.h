// Entries get their arguments by High IR types, which a function of Low IR does not have.
#pragma once

#include <functional>

#include "ir/module.h"

namespace heddle::ir {

/// Adds a private function of High IR that calls `low`. `high_type` says which type each class of
/// registers stands for.
Function& add_high_caller(Module& module, const Function& low,
                          const std::function<Type(Type)>& high_type);

}  // namespace heddle::ir
