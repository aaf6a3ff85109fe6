// What a program tells of itself: its loops, its instruction mix and its text.
#pragma once

#include "target/xdna/core/layout.h"

namespace heddle::xdna {

std::vector<LoopReport> report_loops(const ir::Module& module, const codegen::Function& function,
                                     const Layout& layout);

std::vector<InstructionCount> count_instructions(const Layout& layout);

/// Text that assembles to `program` again.
std::string write_assembly(const ir::Module& module, const Layout& layout, ByteSpan program);

}  // namespace heddle::xdna
