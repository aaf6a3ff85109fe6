// The `.xdna` file: an Executable in an ELF container, with a version and a checksum.
// docs/image-format.md describes the bytes.
#pragma once

#include "support/error.h"
#include "support/executable.h"

namespace heddle::image {

/// The version that is written. All earlier ones are read too.
constexpr uint32_t kFormatVersion = 2;
constexpr uint64_t kMaxImageBytes = uint64_t{128} << 20;

Bytes write_image(const Executable& executable);

/// Accepts any bytes. What it returns has passed validate().
Result<Executable> read_image(ByteSpan bytes);

/// Checks that every record refers to something that exists, so that a loader may trust them. What
/// the transaction does is for the device to judge.
Status validate(const Executable& executable);

}  // namespace heddle::image
