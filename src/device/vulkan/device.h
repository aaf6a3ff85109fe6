// Runs SPIR-V images on the best Vulkan device.
#pragma once

#include "device/backend.h"

namespace heddle::device {

Result<std::shared_ptr<Device>> open_vulkan();

}  // namespace heddle::device
