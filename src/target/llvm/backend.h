// High IR to the text of LLVM IR, for any 64-bit little-endian target (docs/targets.md).
#pragma once

#include <string>

#include "ir/module.h"

namespace heddle::llvm_ir {

/// Needs a lowered module without pipelines.
Result<std::string> write_module(ir::Module& module);

}  // namespace heddle::llvm_ir
