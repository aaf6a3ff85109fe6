// The images of CPUs and GPUs are their platforms' own files, an ELF object or a SPIR-V module,
// with a DispatchPlan inside.
#pragma once

#include "support/dispatch.h"

namespace heddle::image {

/// Whether the bytes claim to be such an image.
bool is_dispatch_image(ByteSpan bytes);

/// Writes the checksum of the whole file into its plan. A file without a plan is left alone.
void seal(std::span<uint8_t> bytes);

/// Accepts any bytes. Checks the version and the checksum.
Result<DispatchPlan> read_dispatch_image(ByteSpan bytes);

}  // namespace heddle::image
