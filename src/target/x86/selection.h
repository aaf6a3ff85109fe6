// Turns a legal High IR function into Low IR, in place and in one pass.
//
// It goes backward, so an operation is met after all its users. A user that can do an operand's
// work itself, as an address does an addition, simply does not use the operand; one that is left
// without users is erased before any instruction is made for it.
#pragma once

#include "target/x86/low_builder.h"

namespace heddle::x86 {

/// A copy or a fill of up to so many bytes is spelled out, so a copy may overlap.
constexpr uint64_t kMostInlineBytes = 128;

/// A declaration only gets the types of Low IR.
Status select_function(ir::Function& function, Vocabulary& vocabulary, Level level);

}  // namespace heddle::x86
