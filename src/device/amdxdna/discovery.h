// Finds AMD's NPUs on the PCI bus, whether or not a driver has taken them, and reads what the
// machine says about its kernel, driver and firmware. Nothing here opens a device.
#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <vector>

namespace heddle::device::amdxdna {

struct Version {
  uint32_t major = 0;
  uint32_t minor = 0;

  std::string text() const;

  friend constexpr auto operator<=>(Version, Version) = default;
};

enum class Generation : uint8_t { kOlder, kXdna2, kNewer };

struct Npu {
  /// "npu", "npu:1" and so on.
  std::string name;
  /// Such as "AMD Strix Halo NPU".
  std::string model;
  Generation generation = Generation::kXdna2;
  std::string pci_address;
  /// Such as "/dev/accel/accel0"; empty unless the driver has started this NPU.
  std::string node;
  bool behind_iommu = false;
  /// Where its firmware belongs, under /lib/firmware, and the files there that the driver can load.
  std::string firmware_folder;
  std::vector<std::string> firmware_files;
};

/// In the order of their PCI addresses.
std::vector<Npu> find_npus();

struct Kernel {
  /// Such as "7.0.3-generic".
  std::string release;
  Version version;
  bool has_driver_loaded = false;
};

Kernel read_kernel();

}  // namespace heddle::device::amdxdna
