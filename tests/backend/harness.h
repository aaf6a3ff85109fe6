// Runs `@kernel(%in: buffer, %out: buffer)` on a simulated core, and compares with the interpreter.
#pragma once

#include "target/xdna/core/backend.h"

namespace heddle::testing {

/// The size of each buffer. Both start with seeded random bytes.
constexpr uint32_t kBufferBytes = 1024;

struct KernelRun {
  xdna::CoreProgram program;
  Bytes output;
  uint64_t cycles = 0;
};

/// Parses and verifies `text`, lowers its structure, and adds `@start`, which calls the kernel.
Result<std::unique_ptr<ir::Module>> load_kernel(std::string_view text, bool optimize = false);
void add_start(ir::Module& module);

/// `first_word` goes at the start of the input.
Result<KernelRun> run_on_core(const ir::Module& module, bool optimize, uint32_t first_word);
Result<Bytes> interpret(const ir::Module& module, uint32_t first_word);

/// As `run_on_core`, but an output other than the interpreter's is an error.
Result<KernelRun> run_and_compare(const ir::Module& module, bool optimize, uint32_t first_word);

}  // namespace heddle::testing
