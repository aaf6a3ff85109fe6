// The text of a `debug.print` or `debug.fail`.
#pragma once

#include <span>
#include <string>

#include "interp/memory.h"

namespace heddle::interp {

/// `format` has been verified, and `operands` fit it. Fails if a string leaves its buffer.
Result<std::string> format_message(std::string_view format, std::span<const uint64_t> operands,
                                   Memory& memory);

}  // namespace heddle::interp
