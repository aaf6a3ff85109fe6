// DWARF 4 for other people's tools: a unit for each core program, with its functions and its line
// table. Every program starts at address 0. heddle itself reads the fuller `.heddle.symbols`.
#pragma once

#include <span>

#include "support/executable.h"

namespace heddle::image {

/// The content of .debug_abbrev, .debug_info and .debug_line.
struct Dwarf {
  Bytes abbreviations;
  Bytes units;
  Bytes lines;
};

/// All three are empty if no program has lines.
Dwarf write_dwarf(std::span<const Executable::Program> programs);

}  // namespace heddle::image
