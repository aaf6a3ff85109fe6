// Places a program's globals, stack and local buffers in its region of data memory:
//
//   | globals | stack frames | local buffers |
//
// A function that does not recurse has its local buffers at one fixed address, past those of every
// function that calls it. Their addresses are then constants, however large they are. A recursive
// function has them in its frame, and the frames then get the room that the user asks for, or else
// all that is left.
#pragma once

#include "codegen/code.h"
#include "target/xdna/core/backend.h"
#include "target/xdna/core/call_graph.h"

namespace heddle::xdna {

struct MemoryPlan {
  /// Of each global, and of each function's local buffers if they are static.
  SideTable<ir::Name, uint32_t> addresses;
  Bytes data;
  uint32_t stack_address = 0;
  /// The stack pointer may reach this, but not pass it.
  uint32_t stack_end = 0;
  /// Frames and local buffers.
  uint32_t stack_bytes = 0;
  uint32_t spare_bytes = 0;
};

/// `functions` are those of `graph`, in its order.
Result<MemoryPlan> plan_memory(const ir::Module& module, const CallGraph& graph,
                               std::span<const codegen::Function* const> functions,
                               const CoreOptions& options);

}  // namespace heddle::xdna
