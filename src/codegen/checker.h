// Proves that coalescing, spilling and allocation kept a function's meaning, without knowing how
// any of them work. The idea is that of regalloc2's checker.
//
// Each instruction remembers the names that its values had before those passes. For each unit of a
// register or a stack slot the checker follows which names it holds, on all paths at once: a
// definition puts its name in one place and takes it from all others, a copy carries names along,
// and a join keeps only what every way in agrees on. The allocation is right if each operand's
// place holds its name.
#pragma once

#include "codegen/allocator.h"

namespace heddle::codegen {

/// Names the first operand that may read the wrong value, or that lies outside its class.
Status check_allocation(const Function& function, const Allocation& allocation);

}  // namespace heddle::codegen
