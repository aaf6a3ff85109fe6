// Writes down what a debugger needs to know of a program that has been laid out.
#pragma once

#include "target/xdna/core/layout.h"
#include "target/xdna/core/origins.h"

namespace heddle::xdna {

/// `origins` are those that the accesses refer to, if any do.
ProgramSymbols describe_program(const ir::Module& module, const Layout& layout,
                                const MemoryPlan& memory, uint32_t data_address,
                                const Origins& origins);

}  // namespace heddle::xdna
