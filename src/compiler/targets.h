// The targets of this build. Each is defined in the file of its name, beside this one.
#pragma once

#include "compiler/compile.h"

namespace heddle::compiler {

extern const Target kXdnaTarget;
extern const Target kX86Target;
extern const Target kX86BaselineTarget;
extern const Target kAmdgpuTarget;
extern const Target kSpirvTarget;
extern const Target kLlvmTarget;

Result<const Target*> find_target(std::string_view name);

}  // namespace heddle::compiler
