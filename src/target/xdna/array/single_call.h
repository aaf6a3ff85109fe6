// The design that runs a plain function once.
//
// Its buffers have no size until they are bound, so they cannot share a memory with the stack. They
// go in the three neighbours' memories, which the core sees as one block of 192 KB: the frame. Each
// neighbour's DMA brings its part in from the host, and takes it back when the function has
// returned.
#pragma once

#include "target/xdna/array/programs.h"

namespace heddle::xdna {

constexpr int kFrameWindows = machine::kOwnCoreWindow;
constexpr Executable::Frame kFrame{.address = machine::core_window_address(0),
                                   .capacity = kFrameWindows * kCoreMemoryBytes};

/// The function's parameters must be numbers or buffers, and its results numbers.
Result<Design> design_single_call(const ir::Function& function, ProgramSet& programs);

}  // namespace heddle::xdna
