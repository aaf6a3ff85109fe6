// Makes programs that are hard on a back end: many live values and pointers, calls with many
// arguments, branches to anywhere, and counted loops whose accesses overlap.
#pragma once

#include "ir/module.h"

namespace heddle::testing {

/// A module with `@kernel(%in, %out)`, in blocks and branches. It always ends, and stays in bounds.
std::unique_ptr<ir::Module> make_stress_program(uint32_t seed);

}  // namespace heddle::testing
