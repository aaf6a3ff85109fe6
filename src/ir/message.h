// What the operands of `debug.print` are.
#pragma once

#include "ir/type.h"
#include "support/format.h"

namespace heddle::ir {

constexpr Type type_of(Format::Argument argument) {
  constexpr Type kTypes[] = {kI32, kI64, kF64, kBuffer};
  return kTypes[static_cast<size_t>(argument)];
}

}  // namespace heddle::ir
