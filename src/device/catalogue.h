// The devices of this machine, by name.
#pragma once

#include "device/backend.h"

namespace heddle::device {

/// Best first, with the NPUs that cannot be used at the end.
std::vector<Description> list_devices();

struct OpenDevice {
  std::shared_ptr<Device> device;
  Description description;
};

Result<OpenDevice> open_device(std::string_view name, const heddle_device_options& options);

}  // namespace heddle::device
