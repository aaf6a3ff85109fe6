// An image's transaction leaves host addresses to our loader. Other tools, such as `heddle sim
// array` and the vendor's runtime, expect the firmware's own address patches instead.
#pragma once

#include "support/error.h"
#include "support/executable.h"

namespace heddle::xdna {

/// The transaction with an address patch after each shim descriptor. Its arguments are a pipeline's
/// buffers in order, or a plain function's frame. Records that state their length move whole.
Result<Bytes> portable_transaction(const Executable& executable);

}  // namespace heddle::xdna
