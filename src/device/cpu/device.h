// The device "cpu": runs an x86-64 object in this process (docs/x86.md).
#pragma once

#include "device/backend.h"

namespace heddle::device {

Result<std::shared_ptr<Device>> open_cpu();

}  // namespace heddle::device
