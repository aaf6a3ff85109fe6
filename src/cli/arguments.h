// The ARGUMENTs of a run: --in FILE, --out FILE:BYTES, --inout FILE and --value N, in order.
// A file holds raw bytes, or a NumPy array if its name ends in ".npy".
#pragma once

#include <span>

#include "cli/command.h"
#include "cli/npy.h"
#include "support/bits.h"

namespace heddle::cli {

struct Argument {
  enum class Kind : uint8_t { kIn, kOut, kInOut, kValue };

  Kind kind = Kind::kIn;
  std::string path;
  /// A buffer's content. That of an output starts as zeros.
  Bytes bytes;
  /// The bits of a value.
  uint64_t value = 0;
  /// How a NumPy file is written: as it was read, or else as a list of bytes. See npy_vector().
  NpyLayout layout;

  bool is_buffer() const { return kind != Kind::kValue; }
  bool is_written() const { return kind == Kind::kOut || kind == Kind::kInOut; }
};

/// The options for buffers, and the one for values. They note their uses in `uses`.
std::vector<Option> buffer_options(std::vector<OptionUse>& uses);
Option value_option(std::vector<OptionUse>& uses);

/// Reads the input files, and checks that the output files can be written.
Result<std::vector<Argument>> read_arguments(std::span<const OptionUse> uses);
/// Writes the output files.
Status write_arguments(std::span<const Argument> arguments);

}  // namespace heddle::cli
