#include "viewer/vulkan/device.h"

#include <SDL.h>
#include <SDL_vulkan.h>

namespace heddle::doom::vulkan {
namespace {

Result<VkInstance> open_instance(Device& vk, SDL_Window* window) {
  const auto find =
      reinterpret_cast<PFN_vkGetInstanceProcAddr>(SDL_Vulkan_GetVkGetInstanceProcAddr());
  const auto extensions = enumerate<const char*>(SDL_Vulkan_GetInstanceExtensions, window);
  if (!find || extensions.empty()) return Error("{}", SDL_GetError());

  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .enabledExtensionCount = static_cast<uint32_t>(extensions.size()),
                                  .ppEnabledExtensionNames = extensions.data()};
  const auto create = reinterpret_cast<PFN_vkCreateInstance>(find(nullptr, "vkCreateInstance"));
  VkInstance instance = VK_NULL_HANDLE;
  HEDDLE_TRY(check(create(&info, nullptr, &instance), "start"));
#define HEDDLE_LOAD(name) vk.name = reinterpret_cast<PFN_vk##name>(find(instance, "vk" #name));
  HEDDLE_VULKAN_FUNCTIONS(HEDDLE_LOAD)
#undef HEDDLE_LOAD
  vk.lifetime.add([&vk, instance] { vk.DestroyInstance(instance, nullptr); });
  return instance;
}

std::optional<uint32_t> find_queue_family(const Device& vk, VkPhysicalDevice physical) {
  const auto families =
      enumerate<VkQueueFamilyProperties>(vk.GetPhysicalDeviceQueueFamilyProperties, physical);
  for (uint32_t family = 0; family < families.size(); ++family) {
    VkBool32 presents = VK_FALSE;
    vk.GetPhysicalDeviceSurfaceSupportKHR(physical, family, vk.surface, &presents);
    if (presents && (families[family].queueFlags & VK_QUEUE_GRAPHICS_BIT)) return family;
  }
  return std::nullopt;
}

/// The palette's colours are sRGB already, so the format must not convert them.
std::optional<VkSurfaceFormatKHR> find_format(const Device& vk, VkPhysicalDevice physical) {
  for (const VkSurfaceFormatKHR offered :
       enumerate<VkSurfaceFormatKHR>(vk.GetPhysicalDeviceSurfaceFormatsKHR, physical, vk.surface)) {
    if (offered.format == VK_FORMAT_B8G8R8A8_UNORM || offered.format == VK_FORMAT_R8G8B8A8_UNORM) {
      return offered;
    }
  }
  return std::nullopt;
}

Status choose_physical_device(Device& vk, VkInstance instance) {
  for (VkPhysicalDevice physical :
       enumerate<VkPhysicalDevice>(vk.EnumeratePhysicalDevices, instance)) {
    const auto family = find_queue_family(vk, physical);
    const auto format = family ? find_format(vk, physical) : std::nullopt;
    if (!format) continue;
    VkPhysicalDeviceProperties properties;
    vk.GetPhysicalDeviceProperties(physical, &properties);
    vk.name = properties.deviceName;
    vk.physical = physical;
    vk.queue_family = *family;
    vk.format = *format;
    if (properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU) break;
  }
  return vk.physical ? Status() : Error("no Vulkan device can draw on this window");
}

}  // namespace

Result<std::unique_ptr<Device>> open_device(SDL_Window* window) {
  auto device = std::make_unique<Device>();
  Device& vk = *device;
  VkInstance instance = HEDDLE_TRY(open_instance(vk, window));
  if (!SDL_Vulkan_CreateSurface(window, instance, &vk.surface)) return Error("{}", SDL_GetError());
  vk.lifetime.add([&vk, instance] { vk.DestroySurfaceKHR(instance, vk.surface, nullptr); });
  HEDDLE_TRY(choose_physical_device(vk, instance));

  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = vk.queue_family,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const char* const extension = VK_KHR_SWAPCHAIN_EXTENSION_NAME;
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .enabledExtensionCount = 1,
                                .ppEnabledExtensionNames = &extension};
  HEDDLE_TRY(check(vk.CreateDevice(vk.physical, &info, nullptr, &vk.handle), "open the device"));
  vk.lifetime.add([&vk] { vk.DestroyDevice(vk.handle, nullptr); });
  vk.GetDeviceQueue(vk.handle, vk.queue_family, 0, &vk.queue);
  return device;
}

}  // namespace heddle::doom::vulkan
