#include "device/amdxdna/discovery.h"

#include <fmt/core.h>

#include <cstdio>
#include <optional>

#include "device/amdxdna/system.h"
#include "support/text.h"

namespace heddle::device::amdxdna {
namespace {

constexpr int kAmd = 0x1022;
constexpr int kAnyRevision = -1;

struct Model {
  int device;
  int revision;
  const char* name;
  Generation generation;
  const char* firmware_folder;
};

// From amd/xdna-driver (amdxdna_pci_drv.c, npu*_regs.c). The first row that matches counts.
constexpr Model kModels[] = {
    {0x1502, kAnyRevision, "AMD Phoenix or Hawk Point NPU", Generation::kOlder, "amdnpu/1502_00"},
    {0x17f0, 0x10, "AMD Strix NPU", Generation::kXdna2, "amdnpu/17f0_10"},
    {0x17f0, 0x11, "AMD Strix Halo NPU", Generation::kXdna2, "amdnpu/17f0_11"},
    {0x17f0, 0x20, "AMD Krackan NPU", Generation::kXdna2, "amdnpu/17f0_10"},
    {0x17f0, kAnyRevision, "AMD XDNA2 NPU", Generation::kXdna2, "amdnpu/17f0_10"},
    {0x17f1, kAnyRevision, "AMD AIE4 NPU", Generation::kNewer, "amdnpu"},
    {0x17f2, kAnyRevision, "AMD AIE4 NPU", Generation::kNewer, "amdnpu"},
    {0x17f3, kAnyRevision, "AMD AIE4 NPU", Generation::kNewer, "amdnpu"},
    {0x1b0a, kAnyRevision, "AMD AIE4 NPU", Generation::kNewer, "amdnpu"},
    {0x1b0b, kAnyRevision, "AMD AIE4 NPU", Generation::kNewer, "amdnpu"},
    {0x1b0c, kAnyRevision, "AMD AIE4 NPU", Generation::kNewer, "amdnpu"},
};

const Model* model_of(const std::string& folder) {
  const auto read = [&](const char* file) {
    return parse_integer(system::read_line(folder + "/" + file));
  };
  if (read("vendor") != kAmd) return nullptr;
  const std::optional<int64_t> device = read("device");
  for (const Model& model : kModels) {
    if (device != model.device) continue;
    if (model.revision == kAnyRevision || read("revision") == model.revision) return &model;
  }
  return nullptr;
}

std::vector<std::string> firmware_files(const std::string& folder) {
  std::vector<std::string> files;
  for (const char* root : {"/lib/firmware/updates", "/lib/firmware"}) {
    for (const char* name : {"npu.dev.sbin", "npu_7.sbin", "npu.sbin"}) {
      for (const char* compression : {"", ".zst", ".xz"}) {
        std::string path = fmt::format("{}/{}/{}{}", root, folder, name, compression);
        if (system::exists(path)) files.push_back(std::move(path));
      }
    }
  }
  return files;
}

}  // namespace

std::string Version::text() const { return fmt::format("{}.{}", major, minor); }

std::vector<Npu> find_npus() {
  const std::string bus = "/sys/bus/pci/devices/";
  std::vector<Npu> npus;
  for (const std::string& address : system::list_folder(bus)) {
    const std::string folder = bus + address;
    const Model* model = model_of(folder);
    if (model == nullptr) continue;
    const std::vector<std::string> nodes = system::list_folder(folder + "/accel");
    npus.push_back({.name = npus.empty() ? "npu" : fmt::format("npu:{}", npus.size()),
                    .model = model->name,
                    .generation = model->generation,
                    .pci_address = address,
                    .node = nodes.empty() ? "" : "/dev/accel/" + nodes.front(),
                    .behind_iommu = system::exists(folder + "/iommu_group"),
                    .firmware_folder = model->firmware_folder,
                    .firmware_files = firmware_files(model->firmware_folder)});
  }
  return npus;
}

Kernel read_kernel() {
  Kernel kernel{.release = system::read_line("/proc/sys/kernel/osrelease"),
                .has_driver_loaded = system::exists("/sys/module/amdxdna")};
  std::sscanf(kernel.release.c_str(), "%u.%u", &kernel.version.major, &kernel.version.minor);
  return kernel;
}

}  // namespace heddle::device::amdxdna
