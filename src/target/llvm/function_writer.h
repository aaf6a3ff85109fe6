// One function as LLVM IR. Block arguments become phi nodes.
//
// Where High IR gives an arbitrary value, LLVM gives poison, which would spread. So the flags
// against wrapping are dropped, and shifts and conversions that may be out of range are frozen.
#pragma once

#include <set>
#include <string>

#include "ir/function.h"

namespace heddle::llvm_ir {

/// What the functions need beside themselves: the lines that declare intrinsics and strings.
using Declarations = std::set<std::string>;

Result<std::string> write_function(const ir::Function& function, Declarations& declarations);

}  // namespace heddle::llvm_ir
