// A pointer to a member of a packed struct has an ordinary type but no alignment. x86-64 forgives
// that, so programs do it, and a tile would read the wrong bytes. If a source makes such a pointer,
// all its accesses of that size through unknown pointers become unaligned ones.
#pragma once

#include "ir/module.h"

namespace heddle::cxx {

/// `sizes` is the sum of the distinct sizes in bytes, each a power of two.
void allow_misalignment(ir::Module& module, uint32_t sizes);

}  // namespace heddle::cxx
