// Writes .eh_frame, which tells debuggers, profilers and exceptions how to find a function's caller
// from any of its instructions. The format is DWARF's, as the Linux Standard Base amends it.
#pragma once

#include "target/x86/object.h"

namespace heddle::x86 {

/// What changes at one address of a function.
struct FrameNote {
  uint32_t address = 0;
  /// The caller's `reg` now lies `offset` bytes below the caller's stack pointer. Otherwise, that
  /// stack pointer is now `reg + offset`.
  bool is_save = false;
  Reg reg = kRsp;
  int64_t offset = 0;
};

/// `function` is defined, and the notes are in its order.
void describe_frame(Object& object, SymbolIndex function, std::span<const FrameNote> notes);

}  // namespace heddle::x86
