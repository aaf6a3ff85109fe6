#include "device/amdxdna/diagnosis.h"

#include <cerrno>

#include "device/amdxdna/system.h"

namespace heddle::device::amdxdna {
namespace {

constexpr Version kFirstKernelWithDriver{6, 14};
// The command that runs a bare stream came with version 0.6 of the driver's interface, and needs
// version 6.15 of the firmware's protocol. The driver does not report the protocol, so we ask for a
// firmware release that is known to have it. Linux loads such firmware from 7.0 on.
constexpr Version kOldestDriver{0, 6};
constexpr Version kOldestFirmware{1, 1};
constexpr Version kOldestKernel{7, 0};

std::string upgrade_advice() {
  return fmt::format(
      "install Linux {} or later (or AMD's driver from github.com/amd/xdna-driver) and a "
      "linux-firmware package with NPU firmware {} or later, then reboot",
      kOldestKernel.text(), kOldestFirmware.text());
}

Error no_iommu() {
  return Error("the NPU needs the IOMMU, which is switched off")
      .hint(
          "enable the IOMMU in the BIOS, remove amd_iommu=off or iommu=off from the kernel's "
          "command line, and reboot");
}

std::string locked_memory_text() {
  const std::optional<uint64_t> limit = system::locked_memory_limit();
  return limit ? fmt::format("{} KiB", *limit / 1024) : "unlimited";
}

Error explain_missing_node(const Npu& npu) {
  const Kernel kernel = read_kernel();
  if (!kernel.has_driver_loaded && kernel.version < kFirstKernelWithDriver) {
    return Error("Linux {} is too old to have a driver for the NPU", kernel.release)
        .hint(upgrade_advice());
  }
  if (!kernel.has_driver_loaded) {
    return Error("the NPU's driver, amdxdna, is not loaded")
        .hint(
            "run 'sudo modprobe amdxdna'; if there is no such module, install a kernel built with "
            "CONFIG_DRM_ACCEL_AMDXDNA");
  }
  if (npu.firmware_files.empty()) {
    return Error("the NPU's firmware is missing from /lib/firmware/{}", npu.firmware_folder)
        .hint("install your distribution's linux-firmware package, then reboot");
  }
  if (!npu.behind_iommu) return no_iommu();
  if (kernel.version < kOldestKernel) {
    return Error(
               "the driver of Linux {} did not start the NPU, and may be too old for its firmware",
               kernel.release)
        .hint(upgrade_advice());
  }
  return Error("the amdxdna driver is loaded but did not start the NPU")
      .hint("'sudo dmesg | grep amdxdna' says why; the driver does not run in a virtual machine");
}

}  // namespace

Status check_before_opening(const Npu& npu) {
  if (npu.generation != Generation::kXdna2) {
    return Error("the {} is of {} generation than XDNA2, and has another instruction set",
                 npu.model, npu.generation == Generation::kOlder ? "an older" : "a newer")
        .hint("heddle runs on Strix, Strix Halo and Krackan; here, use the simulator");
  }
  if (npu.node.empty()) return explain_missing_node(npu);
  return {};
}

Error explain_open_failure(const Npu& npu, int error) {
  switch (error) {
    case EACCES:
    case EPERM:
      return Error("you have no permission to open {}", npu.node)
          .hint(fmt::format("join the group that 'ls -l {}' shows, usually with "
                            "'sudo usermod -aG render $USER', and log in again",
                            npu.node));
    case ENOENT:
      return Error("the driver runs the NPU, but {} does not exist", npu.node)
          .hint("in a container, pass the device in with '--device " + npu.node + "'");
    case EINVAL:
    case ENODEV:
    case EOPNOTSUPP:
      // Opening binds the process's address space to the NPU, through the IOMMU.
      if (!npu.behind_iommu) return no_iommu();
      return Error("cannot open {}: {}; the IOMMU may not let the NPU share this process's memory",
                   npu.node, system::error_text(error))
          .hint(
              "'sudo dmesg | grep amdxdna' says why; the kernel needs CONFIG_AMD_IOMMU and "
              "CONFIG_IOMMU_SVA");
    default: return explain_failure("open " + npu.node, error);
  }
}

Status check_driver(Version interface) {
  if (interface >= kOldestDriver) return {};
  return Error("the amdxdna driver of Linux {} is too old: its interface is {} and heddle needs {}",
               read_kernel().release, interface.text(), kOldestDriver.text())
      .hint(upgrade_advice());
}

Status check_firmware(const abi::FirmwareVersion& firmware) {
  if (Version{firmware.major, firmware.minor} >= kOldestFirmware) return {};
  return Error("the NPU's firmware is too old: it is {} and heddle needs {}",
               version_text(firmware), kOldestFirmware.text())
      .hint(upgrade_advice());
}

Status check_geometry(const abi::ArrayInfo& array) {
  const auto has_rows = [](abi::TileRows rows, int first, int count) {
    return rows.first == first && rows.count == count;
  };
  if (array.columns > 0 && has_rows(array.shim, 0, 1) && has_rows(array.memory, 1, 1) &&
      has_rows(array.compute, 2, 4)) {
    return {};
  }
  return Error(
             "the NPU has an unknown shape: {} columns of {} shim, {} memory and {} compute tiles",
             array.columns, array.shim.count, array.memory.count, array.compute.count)
      .hint("please report this, with the output of 'heddle doctor'");
}

Error explain_failure(std::string_view action, int error) {
  switch (error) {
    case ENODEV:
    case EIO:
      return Error("cannot {}: the NPU was lost ({})", action, system::error_text(error))
          .hint("'sudo dmesg | grep amdxdna' says why; open the device again once it is back");
    case ENOMEM: return Error("cannot {}: out of memory", action);
    case ETIME:
    case ETIMEDOUT:
      return Error("cannot {}: the NPU's firmware did not answer in time", action)
          .hint("if this persists, reload the driver: 'sudo rmmod amdxdna; sudo modprobe amdxdna'");
    case EAGAIN:
      // We lock nothing ourselves, but a host program that has called mlockall() locks our maps
      // too.
      return Error("cannot {}: it would pass the locked-memory limit ({})", action,
                   locked_memory_text())
          .hint(
              "put '* - memlock unlimited' in a file under /etc/security/limits.d, and log in "
              "again");
    default: return Error("cannot {}: {}", action, system::error_text(error));
  }
}

std::string version_text(const abi::FirmwareVersion& firmware) {
  return fmt::format("{}.{}.{}.{}", firmware.major, firmware.minor, firmware.patch, firmware.build);
}

std::vector<Fact> facts_about_machine() {
  const Kernel kernel = read_kernel();
  return {{"kernel", "Linux " + kernel.release},
          {"driver", kernel.has_driver_loaded ? "amdxdna is loaded" : "amdxdna is not loaded"},
          {"locked memory", locked_memory_text()}};
}

std::vector<Fact> facts_about(const Npu& npu) {
  return {{npu.name, fmt::format("{} at PCI address {}", npu.model, npu.pci_address)},
          {"  device file", npu.node.empty() ? "none" : npu.node},
          {"  IOMMU", npu.behind_iommu ? "on" : "off"},
          {"  firmware file", npu.firmware_files.empty() ? "none" : npu.firmware_files.front()}};
}

}  // namespace heddle::device::amdxdna
