// High IR to the text of LLVM IR, for any 64-bit little-endian target (docs/targets.md).
#pragma once

#include <string>

#include "ir/module.h"

namespace heddle::llvm_ir {

/// Whether LLVM has a vector operation with exactly this one's meaning.
bool has_vector_operation(const ir::Function& function, ir::Op op);

/// Needs a lowered module without pipelines.
Result<std::string> write_module(ir::Module& module);

}  // namespace heddle::llvm_ir
