// Whole-file input and output.
#pragma once

#include <string>

#include "support/bits.h"
#include "support/error.h"

namespace heddle {

constexpr uint64_t kMaxFileBytes = uint64_t{1} << 30;
constexpr uint64_t kMaxTextBytes = uint64_t{64} << 20;

/// Reads a file, pipe or device to its end, and refuses one of more than `limit` bytes.
Result<Bytes> read_file(const std::string& path, uint64_t limit = kMaxFileBytes);

Result<std::string> read_text_file(const std::string& path);

/// Replaces `path` in one step, so a failure leaves any earlier file whole. "-" is standard output.
Status write_file(const std::string& path, ByteSpan bytes);

/// Fails as write_file would where that can be told beforehand, and changes nothing. A command asks
/// first, so that a mistyped path costs neither a long run nor its other outputs. An empty path
/// stands for an output that is not wanted.
Status check_writable(const std::string& path);

}  // namespace heddle
