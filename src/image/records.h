// The encoding of an image's two tables: its bindings and its invocation records.
#pragma once

#include "support/error.h"
#include "support/executable.h"

namespace heddle::image {

/// The entry's name and size, its parameters and its results.
Bytes write_bindings(const Executable& executable);
Status read_bindings(ByteSpan bytes, uint32_t version, Executable& executable);

/// The frame, the transfers and the patches.
Bytes write_invocation(const Executable& executable);
Status read_invocation(ByteSpan bytes, Executable& executable);

}  // namespace heddle::image
