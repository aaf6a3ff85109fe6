// The loader's way to put a debugger beside a submission. The C API has it through debug.h.
#pragma once

#include <memory>

#include "heddle/device.h"
#include "sim/observer.h"

namespace heddle::device {

/// As heddle_stream_submit. The observer, which may be null, is in use until the submission ends.
heddle_error* submit_observed(heddle_stream* stream, heddle_buffer* const* buffers,
                              size_t buffer_count, const std::shared_ptr<sim::Observer>& observer,
                              heddle_submission** submission);

}  // namespace heddle::device
