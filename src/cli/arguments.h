// The ARGUMENTs of a run: --in FILE, --out FILE:BYTES, --inout FILE and --value N, in order.
// A file holds raw bytes, or a NumPy array if its name ends in ".npy".
#pragma once

#include <span>

#include "cli/command.h"
#include "cli/npy.h"
#include "heddle/parameter.h"
#include "support/bits.h"

namespace heddle::cli {

struct Argument {
  enum class Kind : uint8_t { kIn, kOut, kInOut, kValue };

  Kind kind = Kind::kIn;
  std::string path;
  /// A buffer's content. That of an output starts as zeros.
  Bytes bytes;
  /// Whether an output is to get its size from its view.
  bool lacks_size = false;
  /// A value as it was given, and its bits.
  std::string text;
  uint64_t value = 0;
  /// How a NumPy file is written: as it was read, or as its view has it, or as a list of bytes.
  NpyLayout layout;

  bool is_buffer() const { return kind != Kind::kValue; }
  bool is_written() const { return kind == Kind::kOut || kind == Kind::kInOut; }
};

/// The options for buffers, and the one for values. They note their uses in `uses`.
std::vector<Option> buffer_options(std::vector<OptionUse>& uses);
Option value_option(std::vector<OptionUse>& uses);

/// Reads the input files, and checks that the output files can be written.
Result<std::vector<Argument>> read_arguments(std::span<const OptionUse> uses);
/// Checks each argument against its parameter, and takes from that what the command line leaves
/// open: the type of a value; the type, shape and size of a NumPy output.
Status match_arguments(std::span<Argument> arguments,
                       std::span<const heddle_parameter_info> parameters);
/// Writes the output files.
Status write_arguments(std::span<const Argument> arguments);

}  // namespace heddle::cli
