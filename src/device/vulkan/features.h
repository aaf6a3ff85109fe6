// The optional features of Vulkan that a module's capabilities stand for.
#pragma once

#include "support/bits.h"
#include "support/vulkan.h"

namespace heddle::device {

/// Under Vulkan's own names.
struct GpuFeatures {
  bool bufferDeviceAddress = false;
  bool shaderInt8 = false;
  bool shaderInt16 = false;
  bool shaderInt64 = false;
  bool shaderFloat64 = false;
  bool storageBuffer8BitAccess = false;
  bool storageBuffer16BitAccess = false;
  bool shaderSignedZeroInfNanPreserveFloat32 = false;
  bool shaderSignedZeroInfNanPreserveFloat64 = false;
};

/// Names the first feature that the module needs and `device` lacks.
Status check_features(ByteSpan module, const GpuFeatures& features, std::string_view device);

}  // namespace heddle::device
