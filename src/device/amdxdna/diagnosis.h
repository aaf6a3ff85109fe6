// Says in plain words why an NPU cannot be used, and what to do about it.
//
// The driver answers most troubles with EINVAL, or by not appearing at all, so the cause has to be
// worked out from what else the machine shows.
#pragma once

#include "device/amdxdna/abi.h"
#include "device/amdxdna/discovery.h"
#include "support/error.h"

namespace heddle::device::amdxdna {

/// Checks all that can be known without opening the NPU.
Status check_before_opening(const Npu& npu);
/// Explains the errno of a failed open.
Error explain_open_failure(const Npu& npu, int error);

Status check_driver(Version interface);
Status check_firmware(const abi::FirmwareVersion& firmware);
Status check_geometry(const abi::ArrayInfo& array);

/// Explains the errno of a failed call on an open NPU, which was meant to `action`.
Error explain_failure(std::string_view action, int error);

std::string version_text(const abi::FirmwareVersion& firmware);

/// One line of `heddle doctor`.
struct Fact {
  std::string topic;
  std::string text;
};

std::vector<Fact> facts_about_machine();
std::vector<Fact> facts_about(const Npu& npu);

}  // namespace heddle::device::amdxdna
