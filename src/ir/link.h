// Joins the modules of separate sources by symbol name.
//
// A definition satisfies declarations and plain references from any source. Two public definitions
// of one name are an error. A private one gives way: it is renamed, with its own source's uses.
#pragma once

#include "ir/module.h"

namespace heddle::ir {

Result<std::unique_ptr<Module>> link(std::span<const Module* const> sources);

}  // namespace heddle::ir
