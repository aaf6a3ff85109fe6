// Runs a program on each target that can run here, through the C APIs.
#pragma once

#include "compiler/handles.h"
#include "support/bits.h"

namespace heddle::testing {

/// "cpu", "baseline" (the same without AVX2), "amdgpu" (its emulator), "vulkan" and "llvm", as far
/// as this build has their targets.
std::vector<std::string> machine_names();

struct Call {
  /// One for each parameter. An empty one stands for the next of `values`.
  std::vector<Bytes> buffers;
  std::vector<uint64_t> values;
};

OwnedProgram program_of(const std::string& name, std::string_view text);

Result<std::string> compile_for(const OwnedProgram& program, const char* target,
                                bool optimize = true);

/// Gives the buffers afterwards. `machine` may also be "interp". A module for Vulkan must pass
/// spirv-val and leave the validation layers silent; LLVM IR must pass LLVM's verifier, and is
/// compiled by Clang. `entry` is the name of the program's entry.
Result<std::vector<Bytes>> run_on(const std::string& machine, const OwnedProgram& program,
                                  const std::string& entry, const Call& call, bool optimize = true);

}  // namespace heddle::testing
