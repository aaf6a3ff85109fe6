// Runs one context's launches: each dispatch again and again, until none of its lanes has paused.
#pragma once

#include <atomic>
#include <map>

#include "device/backend.h"
#include "device/vulkan/gpu.h"
#include "support/dispatch.h"

namespace heddle::device {

class VulkanRunner {
 public:
  explicit VulkanRunner(std::shared_ptr<Gpu> gpu) : gpu_(std::move(gpu)) {}

  Status start();
  Status run(const Job& job, const std::atomic<bool>& closing);

 private:
  /// Keeps the pipelines of the last module, which is nearly always the next one too.
  Status load(Launch& launch);
  Result<VkPipeline> pipeline_of(const std::string& kernel);
  Status dispatch(VkPipeline pipeline, uint32_t lanes, const PushConstants& pushed);

  std::shared_ptr<Gpu> gpu_;
  vulkan::Lifetime lifetime_;
  VkPipelineLayout layout_ = VK_NULL_HANDLE;
  VkCommandBuffer commands_ = VK_NULL_HANDLE;
  VkFence fence_ = VK_NULL_HANDLE;

  vulkan::Lifetime module_lifetime_;
  Bytes image_;
  VkShaderModule module_ = VK_NULL_HANDLE;
  std::map<std::string, VkPipeline> pipelines_;
};

}  // namespace heddle::device
