// The NPU target: joins the array planner, the core back end and the image writer, which do not
// know each other.
#pragma once

#include "compiler/compile.h"

namespace heddle::compiler {

extern const Target kXdnaTarget;

}  // namespace heddle::compiler
