#include "device/catalogue.h"

#include "device/amdxdna/device.h"
#include "device/sim/device.h"
#include "support/text.h"

namespace heddle::device {
namespace {

OpenDevice described(std::shared_ptr<Device> device, std::string reason = "") {
  Description description = device->describe();
  description.reason = std::move(reason);
  return {std::move(device), std::move(description)};
}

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
  devices.insert(devices.end(), unusable.begin(), unusable.end());
  return devices;
}

Result<OpenDevice> open_device(std::string_view name, const heddle_device_options& options) {
  if (name == "auto") return open_best(options);
  if (name == "sim") return described(open_simulator(options));

  const std::vector<amdxdna::Npu> npus = amdxdna::find_npus();
  for (const amdxdna::Npu& npu : npus) {
    if (npu.name == name) return described(HEDDLE_TRY(amdxdna::open_npu(npu)));
  }
  if (name == "npu") {
    return Error("this machine has no AMD NPU").hint("the device 'sim' simulates one");
  }
  std::string names = "auto";
  for (const amdxdna::Npu& npu : npus) names += ", " + npu.name;
  return Error("there is no device named {}", quote(name)).hint("choose " + names + " or sim");
}

}  // namespace heddle::device
