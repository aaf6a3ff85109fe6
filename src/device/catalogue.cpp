#include "device/catalogue.h"

#include "device/amdxdna/device.h"
#include "device/sim/device.h"
#include "support/text.h"

#ifdef HEDDLE_DEVICE_CPU
#include "device/cpu/device.h"
#endif
#ifdef HEDDLE_DEVICE_VULKAN
#include "device/vulkan/device.h"
#endif

namespace heddle::device {
namespace {

OpenDevice described(std::shared_ptr<Device> device, std::string reason = "") {
  Description description = device->describe();
  description.reason = std::move(reason);
  return {std::move(device), std::move(description)};
}

/// A device for another target than the NPU. "auto" never takes one.
struct OtherDevice {
  const char* name;
  const char* target;
  Result<std::shared_ptr<Device>> (*open)();
};

constexpr std::initializer_list<OtherDevice> kOtherDevices = {
#ifdef HEDDLE_DEVICE_CPU
    {"cpu", "x86-64", open_cpu},
#endif
#ifdef HEDDLE_DEVICE_VULKAN
    {"vulkan", "spirv", open_vulkan},
#endif
};

OpenDevice open_best(const heddle_device_options& options) {
  std::string reason = "this machine has no AMD NPU";
  for (const amdxdna::Npu& npu : amdxdna::find_npus()) {
    auto device = amdxdna::open_npu(npu);
    if (device.ok()) return described(device.take(), "it is the first usable NPU");
    reason = device.error().message();
  }
  return described(open_simulator(options), reason);
}

}  // namespace

std::vector<Description> list_devices() {
  std::vector<Description> devices;
  std::vector<Description> unusable;
  for (const amdxdna::Npu& npu : amdxdna::find_npus()) {
    const auto device = amdxdna::open_npu(npu);
    if (device.ok()) {
      devices.push_back((*device)->describe());
    } else {
      unusable.emplace_back(amdxdna::describe(npu)).reason = device.error().message();
    }
  }
  devices.push_back(open_simulator({})->describe());
  for (const OtherDevice& other : kOtherDevices) {
    const auto device = other.open();
    if (device.ok()) {
      devices.push_back((*device)->describe());
    } else {
      unusable.push_back({.name = other.name,
                          .kind = other.name,
                          .target = other.target,
                          .reason = device.error().message()});
    }
  }
  devices.insert(devices.end(), unusable.begin(), unusable.end());
  return devices;
}

Result<OpenDevice> open_device(std::string_view name, const heddle_device_options& options) {
  if (name == "auto") return open_best(options);
  if (name == "sim") return described(open_simulator(options));
  for (const OtherDevice& other : kOtherDevices) {
    if (name == other.name) return described(HEDDLE_TRY(other.open()));
  }

  const std::vector<amdxdna::Npu> npus = amdxdna::find_npus();
  for (const amdxdna::Npu& npu : npus) {
    if (npu.name == name) return described(HEDDLE_TRY(amdxdna::open_npu(npu)));
  }
  if (name == "npu") {
    return Error("this machine has no AMD NPU").hint("the device 'sim' simulates one");
  }
  std::string names = "auto";
  for (const amdxdna::Npu& npu : npus) names += ", " + npu.name;
  names += ", sim";
  for (const OtherDevice& other : kOtherDevices) names += std::string(", ") + other.name;
  return Error("there is no device named {}", quote(name)).hint("choose " + names);
}

}  // namespace heddle::device
