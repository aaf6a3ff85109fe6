// Random structured programs, to run before and after a pass or on a target, and compare.
//
// They use every integer width, loops of many shapes, locals, globals, views, calls and early
// exits. Each one ends, stays within its buffers, and reads nothing that is unset or arbitrary.
#pragma once

#include <memory>

#include "ir/module.h"

namespace heddle::testing {

/// The size of both buffers of `@main(%in: buffer, %out: buffer)`. They must be aligned to 8 bytes.
/// `%in` is only read; `%out` is read and written.
constexpr size_t kRandomBufferBytes = 256;

/// `statements` is roughly how many there are in `@main`. The same seed gives the same program.
std::unique_ptr<ir::Module> random_program(uint64_t seed, unsigned statements = 30);

/// The same, but of vector operations: short and long, in loops, branches, calls and locals.
std::unique_ptr<ir::Module> random_vector_program(uint64_t seed, unsigned statements = 12,
                                                  bool with_floats = false);

/// Contents for a buffer, rich in the numbers at which arithmetic goes wrong.
Bytes random_buffer(uint64_t seed);

/// What the interpreter leaves in `%out`, starting from `random_buffer(seed)` in `%in` and
/// `random_buffer(seed + 1)` in `%out`.
Result<Bytes> interpret_random_program(const ir::Module& module, uint64_t seed);

}  // namespace heddle::testing
