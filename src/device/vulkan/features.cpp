#include "device/vulkan/features.h"

#include <spirv/unified1/spirv.hpp>

namespace heddle::device {
namespace {

constexpr size_t kHeaderWords = 5;

struct Need {
  spv::Op opcode;
  /// A capability, or the width of a float type.
  uint32_t operand;
  bool GpuFeatures::* feature;
  const char* name;
};

#define HEDDLE_NEED(opcode, operand, feature) {opcode, operand, &GpuFeatures::feature, #feature}
constexpr Need kNeeds[] = {
    HEDDLE_NEED(spv::OpCapability, spv::CapabilityPhysicalStorageBufferAddresses,
                bufferDeviceAddress),
    HEDDLE_NEED(spv::OpCapability, spv::CapabilityInt8, shaderInt8),
    HEDDLE_NEED(spv::OpCapability, spv::CapabilityInt16, shaderInt16),
    HEDDLE_NEED(spv::OpCapability, spv::CapabilityInt64, shaderInt64),
    HEDDLE_NEED(spv::OpCapability, spv::CapabilityFloat64, shaderFloat64),
    HEDDLE_NEED(spv::OpCapability, spv::CapabilityStorageBuffer8BitAccess, storageBuffer8BitAccess),
    HEDDLE_NEED(spv::OpCapability, spv::CapabilityStorageBuffer16BitAccess,
                storageBuffer16BitAccess),
    HEDDLE_NEED(spv::OpTypeFloat, 32, shaderSignedZeroInfNanPreserveFloat32),
    HEDDLE_NEED(spv::OpTypeFloat, 64, shaderSignedZeroInfNanPreserveFloat64),
};
#undef HEDDLE_NEED

}  // namespace

Status check_features(ByteSpan module, const GpuFeatures& features, std::string_view device) {
  const size_t words = module.size() / sizeof(uint32_t);
  const auto word = [&](size_t index) { return load_bytes<uint32_t>(&module[index * 4]); };
  if (words < kHeaderWords || module.size() % 4 != 0 || word(0) != spv::MagicNumber) {
    return Error("the device 'vulkan' runs SPIR-V modules, and this is not one");
  }
  for (size_t at = kHeaderWords, size = 0; at < words; at += size) {
    size = word(at) >> spv::WordCountShift;
    if (size == 0 || size > words - at) return Error("the SPIR-V module is cut short");
    for (const Need& need : kNeeds) {
      if ((word(at) & spv::OpCodeMask) != need.opcode || word(at + size - 1) != need.operand)
        continue;
      if (features.*need.feature) continue;
      return Error("the image needs the Vulkan feature {}, which {} lacks", need.name, device);
    }
  }
  return {};
}

}  // namespace heddle::device
