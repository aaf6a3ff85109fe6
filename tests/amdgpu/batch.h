// Compiles programs for gfx1151, and puts them before both witnesses.
#pragma once

#include "amdgpu/launch.h"
#include "amdgpu/programs.h"
#include "compiler/compile.h"

namespace heddle::testing {

compiler::Program program_of(std::string_view text, const std::string& name = "test.loom");
Result<std::string> compile(const compiler::Program& program, compiler::Emit emit,
                            bool optimize = true);
Bytes object_of(const compiler::Program& program, bool optimize = true);

/// Gives the buffers afterwards.
Result<std::vector<Bytes>> emulate(const Bytes& object, const Listing& listing,
                                   std::vector<Bytes> buffers);

/// Gathers programs, since starting LLVM's tools takes longer than all else.
class Batch {
 public:
  struct Case {
    std::string name;
    std::vector<Bytes> before;
    std::vector<Bytes> after;
  };

  void add(Case expected, const compiler::Program& program, bool optimize);
  /// These expect what the interpreter gives.
  void add(const std::string& name, const compiler::Program& program, const char* entry,
           const std::vector<Bytes>& buffers, bool optimize);
  void add(const std::string& name, const LaneProgram& program, bool optimize);

  /// Runs each on the emulator, and assembles their disassembly again. Returns that text.
  std::string check() const;

 private:
  std::vector<Case> cases_;
  std::vector<Bytes> objects_;
};

}  // namespace heddle::testing
