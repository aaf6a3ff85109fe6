// Runs `@kernel(%in: buffer, %out: buffer)` on a simulated core, and compares with the interpreter.
#pragma once

#include "target/xdna/core/backend.h"

namespace heddle::testing {

/// The size of each buffer.
constexpr uint32_t kBufferBytes = 1024;

/// The stack of a kernel that recurses.
constexpr uint32_t kRecursionBytes = 16384;

struct KernelRun {
  xdna::CoreProgram program;
  Bytes output;
  uint64_t cycles = 0;
};

/// Parses and verifies `text`, lowers its structure, and adds `@start`, which calls the kernel.
Result<std::unique_ptr<ir::Module>> load_kernel(std::string_view text);
void add_start(ir::Module& module, std::string_view kernel = "kernel");

/// Compiles `@start` into the memory below the buffers.
Result<xdna::CoreProgram> compile(const ir::Module& module, bool optimize = true);

Result<KernelRun> run_on_core(const ir::Module& module, bool optimize, ByteSpan input,
                              ByteSpan output);

/// On seeded random buffers, with `first_word` at the start of the input. An output other than the
/// interpreter's is an error.
Result<KernelRun> run_and_compare(const ir::Module& module, bool optimize, uint32_t first_word);

}  // namespace heddle::testing
