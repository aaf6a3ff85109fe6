// The encoding of an image's tables.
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

// These two are empty, and left out of the image, if there is nothing to say.

Bytes write_logs(const Executable& executable);
Status read_logs(ByteSpan bytes, Executable& executable);

/// Those of the array, then those of each program. The programs must have been read.
Bytes write_symbols(const Executable& executable);
Status read_symbols(ByteSpan bytes, Executable& executable);

}  // namespace heddle::image
