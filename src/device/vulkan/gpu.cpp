#include "device/vulkan/gpu.h"

#include <dlfcn.h>

#include <algorithm>

namespace heddle::device {
namespace {

using vulkan::check;
using vulkan::enumerate;

constexpr char kInstallHint[] = "on Debian, install libvulkan1 and mesa-vulkan-drivers";

Result<VkInstance> open_instance(Gpu& gpu) {
  // Never closed: drivers leave threads and handlers behind.
  void* library = dlopen("libvulkan.so.1", RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) return Error("this machine has no Vulkan library").hint(kInstallHint);
  const auto find =
      reinterpret_cast<PFN_vkGetInstanceProcAddr>(dlsym(library, "vkGetInstanceProcAddr"));
  if (find == nullptr) return Error("libvulkan.so.1 is not a Vulkan library");

  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .pEngineName = "heddle",
                                      .apiVersion = VK_API_VERSION_1_2};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pApplicationInfo = &application};
  const auto create = reinterpret_cast<PFN_vkCreateInstance>(find(nullptr, "vkCreateInstance"));
  VkInstance instance = VK_NULL_HANDLE;
  const VkResult created = create(&info, nullptr, &instance);
  if (created == VK_ERROR_INCOMPATIBLE_DRIVER) {
    return Error("this machine has no driver for Vulkan 1.2").hint(kInstallHint);
  }
  HEDDLE_TRY(check(created, "start"));
#define HEDDLE_LOAD(name) gpu.name = reinterpret_cast<PFN_vk##name>(find(instance, "vk" #name));
  HEDDLE_COMPUTE_FUNCTIONS(HEDDLE_LOAD)
#undef HEDDLE_LOAD
  gpu.lifetime.add([&gpu, instance] { gpu.DestroyInstance(instance, nullptr); });
  return instance;
}

/// Vulkan's structures for what a device offers, which also say what is enabled.
struct FeatureChain {
  FeatureChain() = default;
  FeatureChain(const FeatureChain&) = delete;
  FeatureChain& operator=(const FeatureChain&) = delete;

  VkPhysicalDeviceVulkan12Features of_1_2{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
  VkPhysicalDeviceVulkan11Features of_1_1{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, .pNext = &of_1_2};
  VkPhysicalDeviceFeatures2 of_1_0{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                   .pNext = &of_1_1};
};

/// Notes the features that modules may need, and sets in `enabled` those that the device has.
GpuFeatures read_features(const Gpu& gpu, VkPhysicalDevice physical, FeatureChain& enabled) {
  FeatureChain offered;
  gpu.GetPhysicalDeviceFeatures2(physical, &offered.of_1_0);
  GpuFeatures features;
#define HEDDLE_TAKE(part, feature)             \
  enabled.part.feature = offered.part.feature; \
  features.feature = offered.part.feature != VK_FALSE
  HEDDLE_TAKE(of_1_0.features, shaderInt16);
  HEDDLE_TAKE(of_1_0.features, shaderInt64);
  HEDDLE_TAKE(of_1_0.features, shaderFloat64);
  HEDDLE_TAKE(of_1_1, storageBuffer16BitAccess);
  HEDDLE_TAKE(of_1_2, storageBuffer8BitAccess);
  HEDDLE_TAKE(of_1_2, shaderInt8);
  HEDDLE_TAKE(of_1_2, bufferDeviceAddress);
#undef HEDDLE_TAKE

  VkPhysicalDeviceFloatControlsProperties floats{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES};
  VkPhysicalDeviceProperties2 properties{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                         .pNext = &floats};
  gpu.GetPhysicalDeviceProperties2(physical, &properties);
  features.shaderSignedZeroInfNanPreserveFloat32 =
      floats.shaderSignedZeroInfNanPreserveFloat32 != VK_FALSE;
  features.shaderSignedZeroInfNanPreserveFloat64 =
      floats.shaderSignedZeroInfNanPreserveFloat64 != VK_FALSE;
  return features;
}

Status consider(Gpu& gpu, VkPhysicalDevice physical, FeatureChain& enabled) {
  VkPhysicalDeviceProperties properties;
  gpu.GetPhysicalDeviceProperties(physical, &properties);
  gpu.name = properties.deviceName;
  if (properties.apiVersion < VK_API_VERSION_1_2) return Error("{} lacks Vulkan 1.2", gpu.name);
  gpu.features = read_features(gpu, physical, enabled);
  if (!gpu.features.bufferDeviceAddress) {
    return Error("{} lacks the Vulkan feature bufferDeviceAddress", gpu.name);
  }
  const auto families =
      enumerate<VkQueueFamilyProperties>(gpu.GetPhysicalDeviceQueueFamilyProperties, physical);
  const auto computes = std::ranges::find_if(families, [](const VkQueueFamilyProperties& family) {
    return (family.queueFlags & VK_QUEUE_COMPUTE_BIT) != 0;
  });
  if (computes == families.end()) return Error("{} has no compute queue", gpu.name);
  gpu.queue_family = static_cast<uint32_t>(computes - families.begin());
  gpu.physical = physical;
  gpu.is_software = properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
  return {};
}

Status choose(Gpu& gpu, VkInstance instance, FeatureChain& enabled) {
  auto all = enumerate<VkPhysicalDevice>(gpu.EnumeratePhysicalDevices, instance);
  std::ranges::stable_partition(all, [&](VkPhysicalDevice physical) {
    VkPhysicalDeviceProperties properties;
    gpu.GetPhysicalDeviceProperties(physical, &properties);
    return properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU;
  });
  Status chosen = Error("this machine has no Vulkan device").hint(kInstallHint);
  for (size_t i = 0; i < all.size() && !chosen.ok(); ++i) chosen = consider(gpu, all[i], enabled);
  return chosen;
}

}  // namespace

Result<std::shared_ptr<Gpu>> open_gpu() {
  auto opened = std::make_shared<Gpu>();
  Gpu& gpu = *opened;
  FeatureChain enabled;
  HEDDLE_TRY(choose(gpu, HEDDLE_TRY(open_instance(gpu)), enabled));

  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = gpu.queue_family,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &enabled.of_1_0,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue};
  HEDDLE_TRY(check(gpu.CreateDevice(gpu.physical, &info, nullptr, &gpu.device), "open the device"));
  gpu.lifetime.add([&gpu] { gpu.DestroyDevice(gpu.device, nullptr); });
  gpu.GetDeviceQueue(gpu.device, gpu.queue_family, 0, &gpu.queue);
  return opened;
}

}  // namespace heddle::device
