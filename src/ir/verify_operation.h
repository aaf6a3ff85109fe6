// The rules that one operation must meet on its own: its operands, results, regions and symbol.
#pragma once

#include "ir/module.h"

namespace heddle::ir {

Status verify_operation(const Function& function, Op op);

bool is_valid_cast(Opcode opcode, Type from, Type to);
bool is_valid_predicate(Predicate predicate, bool on_floats);
/// Whether a reduction or a fold can apply it.
bool can_combine(Opcode combiner, Type element);
bool is_valid_alignment(int64_t alignment);

}  // namespace heddle::ir
