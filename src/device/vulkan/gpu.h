// An open Vulkan 1.2 device with a compute queue. The Vulkan library is loaded here, so heddle
// starts where there is none.
#pragma once

#include <memory>
#include <mutex>

#include "device/vulkan/features.h"

// clang-format off
#define HEDDLE_COMPUTE_FUNCTIONS(X)                                                                 \
  X(AllocateCommandBuffers) X(AllocateMemory) X(BeginCommandBuffer) X(BindBufferMemory)             \
  X(CmdBindPipeline) X(CmdDispatch) X(CmdPipelineBarrier) X(CmdPushConstants) X(CreateBuffer)       \
  X(CreateCommandPool) X(CreateComputePipelines) X(CreateDevice) X(CreateFence)                     \
  X(CreatePipelineLayout) X(CreateShaderModule) X(DestroyBuffer) X(DestroyCommandPool)              \
  X(DestroyDevice) X(DestroyFence) X(DestroyInstance) X(DestroyPipeline) X(DestroyPipelineLayout)   \
  X(DestroyShaderModule) X(EndCommandBuffer) X(EnumeratePhysicalDevices) X(FreeMemory)              \
  X(GetBufferDeviceAddress) X(GetBufferMemoryRequirements) X(GetDeviceQueue)                        \
  X(GetPhysicalDeviceFeatures2) X(GetPhysicalDeviceMemoryProperties)                                \
  X(GetPhysicalDeviceProperties) X(GetPhysicalDeviceProperties2)                                    \
  X(GetPhysicalDeviceQueueFamilyProperties) X(MapMemory) X(QueueSubmit) X(ResetFences)              \
  X(WaitForFences)
// clang-format on

namespace heddle::device {

struct Gpu {
#define HEDDLE_DECLARE(name) PFN_vk##name name = nullptr;
  HEDDLE_COMPUTE_FUNCTIONS(HEDDLE_DECLARE)
#undef HEDDLE_DECLARE

  std::string name;
  bool is_software = false;
  GpuFeatures features;
  VkPhysicalDevice physical = VK_NULL_HANDLE;
  VkDevice device = VK_NULL_HANDLE;
  uint32_t queue_family = 0;
  VkQueue queue = VK_NULL_HANDLE;
  /// Contexts on different threads share the queue.
  std::mutex queue_mutex;
  vulkan::Lifetime lifetime;
};

/// Takes a real GPU before one that is software.
Result<std::shared_ptr<Gpu>> open_gpu();

}  // namespace heddle::device
