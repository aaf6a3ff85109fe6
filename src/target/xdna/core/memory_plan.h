// Places a program's globals, stack and local buffers in its region of data memory:
//
//   | globals | stack frames | local buffers |
//
// Nothing recurses, so a function's local buffers can have one fixed address, past those of every
// function that calls it. Their addresses are then constants, however large they are.
#pragma once

#include "codegen/code.h"
#include "target/xdna/core/backend.h"

namespace heddle::xdna {

struct MemoryPlan {
  /// Of each global, and of each function's local buffers.
  SideTable<ir::Name, uint32_t> addresses;
  Bytes data;
  uint32_t stack_address = 0;
  /// Frames and local buffers.
  uint32_t stack_bytes = 0;
};

/// `functions` has callers before their callees.
Result<MemoryPlan> plan_memory(const ir::Module& module,
                               std::span<const codegen::Function* const> functions,
                               std::span<const ir::Global* const> globals,
                               const CoreOptions& options);

}  // namespace heddle::xdna
