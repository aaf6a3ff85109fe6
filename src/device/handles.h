// The handles of heddle/device.h, owned.
#pragma once

#include "heddle/device.h"
#include "support/owned.h"

namespace heddle {

using OwnedDeviceList = Owned<heddle_device_list, heddle_device_list_free>;
using OwnedDevice = Owned<heddle_device, heddle_device_free>;
using OwnedBuffer = Owned<heddle_buffer, heddle_buffer_free>;
using OwnedContext = Owned<heddle_context, heddle_context_free>;
using OwnedStream = Owned<heddle_stream, heddle_stream_free>;
using OwnedSubmission = Owned<heddle_submission, heddle_submission_free>;

}  // namespace heddle
