// The simulator as a device. Each context simulates on a thread of its own, so the host's work
// overlaps the device's as it would on an NPU.
#pragma once

#include "device/backend.h"

namespace heddle::device {

std::shared_ptr<Device> open_simulator(const heddle_device_options& options);

}  // namespace heddle::device
