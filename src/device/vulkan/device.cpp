#include "device/vulkan/device.h"

#include <algorithm>

#include "device/hosted.h"
#include "device/vulkan/runner.h"

namespace heddle::device {
namespace {

using vulkan::check;

/// Cached memory first: the host reads its results from here.
Result<uint32_t> find_memory_type(const Gpu& gpu, uint32_t allowed) {
  constexpr VkMemoryPropertyFlags kShared =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  VkPhysicalDeviceMemoryProperties memory;
  gpu.GetPhysicalDeviceMemoryProperties(gpu.physical, &memory);
  for (const uint32_t wanted : {kShared | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, kShared}) {
    for (uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
      const bool suits = (memory.memoryTypes[type].propertyFlags & wanted) == wanted;
      if (suits && (allowed >> type & 1) != 0) return type;
    }
  }
  return Error("{} has no memory that it shares with the host", gpu.name);
}

class VulkanDevice final : public Device {
 public:
  explicit VulkanDevice(std::shared_ptr<Gpu> gpu) : gpu_(std::move(gpu)) {}

  Description describe() const override {
    return {.name = "vulkan",
            .kind = "vulkan",
            .target = "spirv",
            .text = gpu_->name,
            .usable = true,
            .columns = 1};
  }

  Result<std::shared_ptr<Buffer>> create_buffer(uint64_t size) override {
    const Gpu& gpu = *gpu_;
    const auto made = std::make_shared<VulkanBuffer>(gpu_);
    // Vulkan promises less alignment than device.h does.
    const uint64_t padded = size + kPageBytes;
    const VkBuffer buffer = HEDDLE_TRY(made->lifetime.create(
        gpu.device, gpu.CreateBuffer, gpu.DestroyBuffer,
        {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
         .size = padded,
         .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT}));
    VkMemoryRequirements needs;
    gpu.GetBufferMemoryRequirements(gpu.device, buffer, &needs);
    const uint32_t type = HEDDLE_TRY(find_memory_type(gpu, needs.memoryTypeBits));
    const VkMemoryAllocateFlagsInfo flags{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                          .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    const VkDeviceMemory memory =
        HEDDLE_TRY(made->lifetime.create(gpu.device, gpu.AllocateMemory, gpu.FreeMemory,
                                         {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                          .pNext = &flags,
                                          .allocationSize = needs.size,
                                          .memoryTypeIndex = type}));
    HEDDLE_TRY(check(gpu.BindBufferMemory(gpu.device, buffer, memory, 0), "bind a buffer"));
    void* mapped = nullptr;
    HEDDLE_TRY(check(gpu.MapMemory(gpu.device, memory, 0, padded, 0, &mapped), "map a buffer"));

    const VkBufferDeviceAddressInfo which{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                          .buffer = buffer};
    const uint64_t address = gpu.GetBufferDeviceAddress(gpu.device, &which);
    made->start = align_up(address, kPageBytes);
    made->mapping = {static_cast<uint8_t*>(mapped) + (made->start - address), size};
    std::ranges::fill(made->mapping, 0);
    return made;
  }

  Result<std::shared_ptr<Stream>> create_stream(size_t size) override {
    return std::make_shared<HostStream>(size);
  }

  Result<std::unique_ptr<Context>> create_context(uint32_t /*columns*/) override {
    const auto runner = std::make_shared<VulkanRunner>(gpu_);
    HEDDLE_TRY(runner->start());
    return create_threaded_context([runner](const Job& job, const std::atomic<bool>& closing) {
      return Outcome{.status = runner->run(job, closing)};
    });
  }

 private:
  struct VulkanBuffer final : Buffer {
    explicit VulkanBuffer(std::shared_ptr<Gpu> owner) : gpu(std::move(owner)) {}

    std::span<uint8_t> bytes() const override { return mapping; }
    uint64_t address() const override { return start; }
    Status synchronize(uint64_t /*offset*/, uint64_t /*size*/) override { return {}; }

    std::shared_ptr<Gpu> gpu;
    vulkan::Lifetime lifetime;
    std::span<uint8_t> mapping;
    uint64_t start = 0;
  };

  std::shared_ptr<Gpu> gpu_;
};

}  // namespace

Result<std::shared_ptr<Device>> open_vulkan() {
  return std::make_shared<VulkanDevice>(HEDDLE_TRY(open_gpu()));
}

}  // namespace heddle::device
