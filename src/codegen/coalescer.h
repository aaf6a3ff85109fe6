// Removes copies, by making their two ends one register, or one a part of the other.
//
// Two registers can be joined if, wherever both are live, they hold the same value (Boissinot and
// others, 2009). That is decided unit by unit, so the parts of a wide register may be made and used
// at different times.
#pragma once

#include "codegen/code.h"

namespace heddle::codegen {

/// Takes the most frequent copies first, among registers of `classes`. They stay, as idle copies.
void coalesce(Function& function, ClassSet classes = kAllClasses);

}  // namespace heddle::codegen
