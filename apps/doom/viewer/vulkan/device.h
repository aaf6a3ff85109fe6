// A Vulkan 1.0 device that can draw on a window. SDL loads the Vulkan library, so heddle-doom
// starts where there is none.
#pragma once

#include <memory>
#include <vector>

#include "support/vulkan.h"

struct SDL_Window;

// clang-format off
#define HEDDLE_VULKAN_FUNCTIONS(X)                                                                  \
  X(AcquireNextImageKHR) X(AllocateCommandBuffers) X(AllocateDescriptorSets) X(AllocateMemory)      \
  X(BeginCommandBuffer) X(BindBufferMemory) X(CmdBeginRenderPass) X(CmdBindDescriptorSets)          \
  X(CmdBindIndexBuffer) X(CmdBindPipeline) X(CmdBindVertexBuffers) X(CmdDrawIndexed)                \
  X(CmdEndRenderPass) X(CmdPushConstants) X(CmdSetScissor) X(CmdSetViewport) X(CreateBuffer)        \
  X(CreateCommandPool) X(CreateDescriptorPool) X(CreateDescriptorSetLayout) X(CreateDevice)         \
  X(CreateFence) X(CreateFramebuffer) X(CreateGraphicsPipelines) X(CreateImageView)                 \
  X(CreatePipelineLayout) X(CreateRenderPass) X(CreateSemaphore) X(CreateShaderModule)              \
  X(CreateSwapchainKHR) X(DestroyBuffer) X(DestroyCommandPool) X(DestroyDescriptorPool)             \
  X(DestroyDescriptorSetLayout) X(DestroyDevice) X(DestroyFence) X(DestroyFramebuffer)              \
  X(DestroyImageView) X(DestroyInstance) X(DestroyPipeline) X(DestroyPipelineLayout)                \
  X(DestroyRenderPass) X(DestroySemaphore) X(DestroyShaderModule) X(DestroySurfaceKHR)              \
  X(DestroySwapchainKHR) X(DeviceWaitIdle) X(EndCommandBuffer) X(EnumeratePhysicalDevices)          \
  X(FreeMemory) X(GetBufferMemoryRequirements) X(GetDeviceQueue)                                    \
  X(GetPhysicalDeviceMemoryProperties) X(GetPhysicalDeviceProperties)                               \
  X(GetPhysicalDeviceQueueFamilyProperties) X(GetPhysicalDeviceSurfaceCapabilitiesKHR)              \
  X(GetPhysicalDeviceSurfaceFormatsKHR) X(GetPhysicalDeviceSurfaceSupportKHR)                       \
  X(GetSwapchainImagesKHR) X(MapMemory) X(QueuePresentKHR) X(QueueSubmit) X(ResetFences)            \
  X(UpdateDescriptorSets) X(WaitForFences)
// clang-format on

namespace heddle::doom::vulkan {

using heddle::vulkan::check;
using heddle::vulkan::enumerate;
using heddle::vulkan::Lifetime;

struct Device {
#define HEDDLE_DECLARE(name) PFN_vk##name name = nullptr;
  HEDDLE_VULKAN_FUNCTIONS(HEDDLE_DECLARE)
#undef HEDDLE_DECLARE

  std::string name;
  VkSurfaceKHR surface = VK_NULL_HANDLE;
  VkSurfaceFormatKHR format{};
  VkPhysicalDevice physical = VK_NULL_HANDLE;
  VkDevice handle = VK_NULL_HANDLE;
  uint32_t queue_family = 0;
  VkQueue queue = VK_NULL_HANDLE;
  Lifetime lifetime;
};

/// Takes a real GPU before one that is software.
Result<std::unique_ptr<Device>> open_device(SDL_Window* window);

}  // namespace heddle::doom::vulkan
