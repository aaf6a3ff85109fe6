// Random programs, each with the output that a witness gave for it.
#pragma once

#include <string>
#include <vector>

#include "support/bits.h"
#include "support/error.h"

namespace heddle::testing {

/// A source whose entry takes a buffer to read and a buffer to change.
struct Subject {
  std::string file;
  std::string text;
  std::string entry;
  Bytes input;
  Bytes initial_output;
  Bytes expected_output;
};

/// The folder of `csmith.h`. Empty if the build found no Csmith.
std::string csmith_include_path();

/// The witness is the host's compiler. Programs that do not end within a moment are left out. With
/// no `options`, each seed has all of Csmith's features, and limits of size that suit a tile.
Result<std::vector<Subject>> csmith_subjects(uint64_t first, uint64_t count,
                                             const std::vector<std::string>& options = {});

/// From our generator of IR, with vectors in every fourth. The witness is the interpreter.
Result<std::vector<Subject>> ir_subjects(uint64_t first, uint64_t count);

}  // namespace heddle::testing
