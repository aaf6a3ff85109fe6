// The checks that every kind of image passes before its records are read.
#pragma once

#include "support/bits.h"
#include "support/error.h"

namespace heddle::image {

/// The CRC-32 of `file` without the `size` bytes at `position`.
uint32_t checksum_without(ByteSpan file, size_t position, size_t size);

Error damaged(const Error& cause);

Status check_image_size(ByteSpan file);
/// Versions count from 1.
Status check_version(uint32_t version, uint32_t latest);
Status check_checksum(uint32_t actual, uint32_t stated);

}  // namespace heddle::image
