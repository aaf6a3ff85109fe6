// The typing rules of the vector dialect.
#pragma once

#include "ir/module.h"

namespace heddle::ir {

/// What is wrong with an operation of a vector form, in words that follow its name; or nothing.
std::string vector_problem(const Function& function, const OpData& op);

}  // namespace heddle::ir
