// C++ jumps anywhere and assigns anything, and High IR is structured SSA. To keep that problem away
// from Clang's AST, the importer first writes a draft, which bends the IR's rules:
//
//  - Every variable is a `buffer.alloca`, and no region has results or arguments. A variable that
//    starts afresh in each iteration is allocated inside the loop.
//  - A `bool` is loaded and stored as `i1`.
//  - A label is an `scf.scope` with an empty region, and an `scf.leave` may go to it from anywhere.
//  - Operations may follow a terminator.
//
// Only allocations, and values made at the start of the function, may be used across a label.
#pragma once

#include "ir/builder.h"

namespace heddle::cxx {

/// Turns a draft into valid, readable High IR, by the steps below.
void finish_draft(ir::Function& function);

/// Makes each label a scope around the jumps to it, and drops what cannot run. Returns false if a
/// jump goes backwards or into a region, or if regions then nest too deep.
bool structure_jumps(ir::Function& function);

/// Replaces all regions with blocks and branches.
void flatten_regions(ir::Function& function);

/// Makes SSA values of the allocations that are only loaded and stored. Needs structured jumps.
void promote_variables(ir::Function& function);

/// Makes an `scf.for` of each `scf.while` that counts up to a fixed bound.
void raise_counted_loops(ir::Function& function);

/// Zero of a number type, or the null pointer.
ir::Value zero_value(ir::Builder& builder, ir::Type type);

}  // namespace heddle::cxx
