// Presents through Vulkan, one frame at a time. Textures, vertices and indexes all lie in one
// mapped buffer: the machines that have this NPU share their memory with the GPU.

#include "viewer/presenter.h"

#include <SDL_vulkan.h>
#include <imgui.h>

#include <algorithm>

#include "support/bits.h"
#include "viewer/vulkan/pipeline.h"

namespace heddle::doom {
namespace {

using namespace vulkan;

class VulkanPresenter : public Presenter {
 public:
  VulkanPresenter(SDL_Window* window, std::unique_ptr<Device> device)
      : window_(window), device_(std::move(device)), vk_(*device_) {}
  VulkanPresenter(const VulkanPresenter&) = delete;
  VulkanPresenter& operator=(const VulkanPresenter&) = delete;
  ~VulkanPresenter() override { vk_.DeviceWaitIdle(vk_.handle); }

  Status start() {
    pipeline_ = HEDDLE_TRY(make_pipeline(vk_));
    VkCommandPool pool =
        HEDDLE_TRY(vk_.lifetime.create(vk_.handle, vk_.CreateCommandPool, vk_.DestroyCommandPool,
                                       {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                        .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                        .queueFamilyIndex = vk_.queue_family}));
    const VkCommandBufferAllocateInfo one{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                          .commandPool = pool,
                                          .commandBufferCount = 1};
    HEDDLE_TRY(
        check(vk_.AllocateCommandBuffers(vk_.handle, &one, &commands_), "allocate commands"));
    finished_ = HEDDLE_TRY(vk_.lifetime.create(
        vk_.handle, vk_.CreateFence, vk_.DestroyFence,
        {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, .flags = VK_FENCE_CREATE_SIGNALED_BIT}));
    acquired_ = HEDDLE_TRY(make_semaphore(vk_.lifetime));
    return make_swapchain();
  }

  std::string description() const override { return "Vulkan on " + vk_.name; }

  PixelSize size() const override {
    PixelSize size;
    SDL_Vulkan_GetDrawableSize(window_, &size.width, &size.height);
    return size;
  }

  Status present(const ImDrawData& triangles, std::span<const Texture> textures) override {
    HEDDLE_TRY(check(vk_.WaitForFences(vk_.handle, 1, &finished_, VK_TRUE, UINT64_MAX), "finish"));
    if (swapchain_size_ != size()) HEDDLE_TRY(make_swapchain());
    if (targets_.empty()) return {};
    HEDDLE_TRY(upload(triangles, textures));

    uint32_t image = 0;
    const VkResult acquired = vk_.AcquireNextImageKHR(vk_.handle, swapchain_, UINT64_MAX, acquired_,
                                                      VK_NULL_HANDLE, &image);
    if (acquired == VK_ERROR_OUT_OF_DATE_KHR) return make_swapchain();
    HEDDLE_TRY(check(acquired, "acquire an image"));
    HEDDLE_TRY(record(targets_[image], triangles, textures));
    return submit(image);
  }

 private:
  struct Target {
    VkFramebuffer framebuffer;
    VkSemaphore drawn;
  };

  struct TextureCopy {
    size_t offset = 0;
    uint64_t version = 0;
  };

  Result<VkSemaphore> make_semaphore(Lifetime& lifetime) {
    return lifetime.create(vk_.handle, vk_.CreateSemaphore, vk_.DestroySemaphore,
                           {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO});
  }

  Status make_swapchain() {
    vk_.DeviceWaitIdle(vk_.handle);
    targets_.clear();
    swapchain_lifetime_.end();

    VkSurfaceCapabilitiesKHR limits;
    HEDDLE_TRY(
        check(vk_.GetPhysicalDeviceSurfaceCapabilitiesKHR(vk_.physical, vk_.surface, &limits),
              "query the window"));
    const PixelSize wanted = size();
    extent_ = {std::clamp<uint32_t>(wanted.width, limits.minImageExtent.width,
                                    limits.maxImageExtent.width),
               std::clamp<uint32_t>(wanted.height, limits.minImageExtent.height,
                                    limits.maxImageExtent.height)};
    // A minimized window has no size; try again at the next frame.
    swapchain_size_ = {};
    if (extent_.width == 0 || extent_.height == 0) return {};
    swapchain_size_ = wanted;

    // The lowest bit is "opaque", where that is offered.
    const auto alpha = limits.supportedCompositeAlpha & -limits.supportedCompositeAlpha;
    swapchain_ = HEDDLE_TRY(swapchain_lifetime_.create(
        vk_.handle, vk_.CreateSwapchainKHR, vk_.DestroySwapchainKHR,
        {.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
         .surface = vk_.surface,
         .minImageCount = limits.minImageCount,
         .imageFormat = vk_.format.format,
         .imageColorSpace = vk_.format.colorSpace,
         .imageExtent = extent_,
         .imageArrayLayers = 1,
         .imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
         .preTransform = limits.currentTransform,
         .compositeAlpha = static_cast<VkCompositeAlphaFlagBitsKHR>(alpha),
         .presentMode = VK_PRESENT_MODE_FIFO_KHR,
         .clipped = VK_TRUE}));
    for (VkImage image : enumerate<VkImage>(vk_.GetSwapchainImagesKHR, vk_.handle, swapchain_)) {
      targets_.push_back(HEDDLE_TRY(make_target(image)));
    }
    return {};
  }

  Result<Target> make_target(VkImage image) {
    VkImageView view = HEDDLE_TRY(
        swapchain_lifetime_.create(vk_.handle, vk_.CreateImageView, vk_.DestroyImageView,
                                   {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                    .image = image,
                                    .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                    .format = vk_.format.format,
                                    .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}}));
    VkFramebuffer framebuffer = HEDDLE_TRY(
        swapchain_lifetime_.create(vk_.handle, vk_.CreateFramebuffer, vk_.DestroyFramebuffer,
                                   {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                    .renderPass = pipeline_.render_pass,
                                    .attachmentCount = 1,
                                    .pAttachments = &view,
                                    .width = extent_.width,
                                    .height = extent_.height,
                                    .layers = 1}));
    return Target{framebuffer, HEDDLE_TRY(make_semaphore(swapchain_lifetime_))};
  }

  /// Vulkan promises every buffer a type of memory that is mappable and coherent.
  uint32_t mappable_memory_type(uint32_t allowed) const {
    constexpr VkMemoryPropertyFlags kWanted =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    VkPhysicalDeviceMemoryProperties memory;
    vk_.GetPhysicalDeviceMemoryProperties(vk_.physical, &memory);
    uint32_t type = 0;
    while (!(allowed >> type & 1) ||
           (memory.memoryTypes[type].propertyFlags & kWanted) != kWanted) {
      ++type;
    }
    return type;
  }

  Status make_buffer(size_t bytes) {
    buffer_lifetime_.end();
    copies_.clear();
    mapped_ = {};
    buffer_ = HEDDLE_TRY(buffer_lifetime_.create(
        vk_.handle, vk_.CreateBuffer, vk_.DestroyBuffer,
        {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
         .size = bytes,
         .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                  VK_BUFFER_USAGE_INDEX_BUFFER_BIT}));
    VkMemoryRequirements needs;
    vk_.GetBufferMemoryRequirements(vk_.handle, buffer_, &needs);
    VkDeviceMemory memory = HEDDLE_TRY(
        buffer_lifetime_.create(vk_.handle, vk_.AllocateMemory, vk_.FreeMemory,
                                {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                 .allocationSize = needs.size,
                                 .memoryTypeIndex = mappable_memory_type(needs.memoryTypeBits)}));
    void* address = nullptr;
    HEDDLE_TRY(check(vk_.BindBufferMemory(vk_.handle, buffer_, memory, 0), "bind memory"));
    HEDDLE_TRY(check(vk_.MapMemory(vk_.handle, memory, 0, bytes, 0, &address), "map memory"));
    mapped_ = {static_cast<uint8_t*>(address), bytes};

    const VkDescriptorBufferInfo whole{buffer_, 0, VK_WHOLE_SIZE};
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = pipeline_.descriptors,
                                     .descriptorCount = 1,
                                     .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                     .pBufferInfo = &whole};
    vk_.UpdateDescriptorSets(vk_.handle, 1, &write, 0, nullptr);
    return {};
  }

  static size_t size_in_bytes(const Texture& texture) {
    return sizeof(uint32_t) * texture.width * texture.height;
  }

  Status upload(const ImDrawData& triangles, std::span<const Texture> textures) {
    first_vertex_byte_ = 0;
    for (const Texture& texture : textures) first_vertex_byte_ += size_in_bytes(texture);
    first_index_byte_ = first_vertex_byte_ + triangles.TotalVtxCount * sizeof(ImDrawVert);
    const size_t end = first_index_byte_ + triangles.TotalIdxCount * sizeof(ImDrawIdx);
    if (end >= mapped_.size()) HEDDLE_TRY(make_buffer(std::bit_ceil(end + 1)));

    copies_.resize(textures.size());
    size_t offset = 0;
    for (size_t i = 0; i < textures.size(); offset += size_in_bytes(textures[i++])) {
      if (copies_[i].offset == offset && copies_[i].version == textures[i].version) continue;
      std::memcpy(&mapped_[offset], textures[i].pixels, size_in_bytes(textures[i]));
      copies_[i] = {offset, textures[i].version};
    }
    auto* vertices = reinterpret_cast<ImDrawVert*>(&mapped_[first_vertex_byte_]);
    auto* indexes = reinterpret_cast<ImDrawIdx*>(&mapped_[first_index_byte_]);
    for (const ImDrawList* list : std::span(triangles.CmdLists, triangles.CmdListsCount)) {
      vertices = std::ranges::copy(list->VtxBuffer, vertices).out;
      indexes = std::ranges::copy(list->IdxBuffer, indexes).out;
    }
    return {};
  }

  Status record(const Target& target, const ImDrawData& triangles,
                std::span<const Texture> textures) {
    const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    HEDDLE_TRY(check(vk_.BeginCommandBuffer(commands_, &begin), "record commands"));
    const VkClearValue black{.color = {{0, 0, 0, 1}}};
    const VkRenderPassBeginInfo pass{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                     .renderPass = pipeline_.render_pass,
                                     .framebuffer = target.framebuffer,
                                     .renderArea = {{}, extent_},
                                     .clearValueCount = 1,
                                     .pClearValues = &black};
    const VkViewport viewport{
        0, 0, static_cast<float>(extent_.width), static_cast<float>(extent_.height), 0, 1};
    vk_.CmdBeginRenderPass(commands_, &pass, VK_SUBPASS_CONTENTS_INLINE);
    vk_.CmdBindPipeline(commands_, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_.handle);
    vk_.CmdBindDescriptorSets(commands_, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_.layout, 0, 1,
                              &pipeline_.descriptors, 0, nullptr);
    vk_.CmdBindVertexBuffers(commands_, 0, 1, &buffer_, &first_vertex_byte_);
    static_assert(sizeof(ImDrawIdx) == 2);
    vk_.CmdBindIndexBuffer(commands_, buffer_, first_index_byte_, VK_INDEX_TYPE_UINT16);
    vk_.CmdSetViewport(commands_, 0, 1, &viewport);
    vk_.CmdSetScissor(commands_, 0, 1, &pass.renderArea);

    uint32_t first_vertex = 0;
    uint32_t first_index = 0;
    for (const ImDrawList* list : std::span(triangles.CmdLists, triangles.CmdListsCount)) {
      for (const ImDrawCmd& command : list->CmdBuffer) {
        const auto* texture = static_cast<const Texture*>(command.GetTexID());
        const size_t first_texel = copies_[texture - textures.data()].offset / sizeof(uint32_t);
        const DrawConstants constants{{triangles.DisplaySize.x, triangles.DisplaySize.y},
                                      {texture->width, texture->height},
                                      static_cast<int32_t>(first_texel)};
        vk_.CmdPushConstants(commands_, pipeline_.layout, kBothStages, 0, sizeof constants,
                             &constants);
        vk_.CmdDrawIndexed(commands_, command.ElemCount, 1, first_index + command.IdxOffset,
                           static_cast<int32_t>(first_vertex + command.VtxOffset), 0);
      }
      first_vertex += list->VtxBuffer.Size;
      first_index += list->IdxBuffer.Size;
    }
    vk_.CmdEndRenderPass(commands_);
    return check(vk_.EndCommandBuffer(commands_), "record commands");
  }

  Status submit(uint32_t image) {
    const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
    const VkSubmitInfo work{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                            .waitSemaphoreCount = 1,
                            .pWaitSemaphores = &acquired_,
                            .pWaitDstStageMask = &stage,
                            .commandBufferCount = 1,
                            .pCommandBuffers = &commands_,
                            .signalSemaphoreCount = 1,
                            .pSignalSemaphores = &targets_[image].drawn};
    vk_.ResetFences(vk_.handle, 1, &finished_);
    HEDDLE_TRY(check(vk_.QueueSubmit(vk_.queue, 1, &work, finished_), "submit"));
    const VkPresentInfoKHR show{.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                .waitSemaphoreCount = 1,
                                .pWaitSemaphores = &targets_[image].drawn,
                                .swapchainCount = 1,
                                .pSwapchains = &swapchain_,
                                .pImageIndices = &image};
    const VkResult shown = vk_.QueuePresentKHR(vk_.queue, &show);
    return shown == VK_ERROR_OUT_OF_DATE_KHR ? make_swapchain() : check(shown, "present");
  }

  SDL_Window* window_;
  std::unique_ptr<Device> device_;
  Device& vk_;
  Pipeline pipeline_;
  VkCommandBuffer commands_ = VK_NULL_HANDLE;
  VkFence finished_ = VK_NULL_HANDLE;
  VkSemaphore acquired_ = VK_NULL_HANDLE;

  Lifetime swapchain_lifetime_;
  VkSwapchainKHR swapchain_ = VK_NULL_HANDLE;
  PixelSize swapchain_size_;
  VkExtent2D extent_{};
  std::vector<Target> targets_;

  Lifetime buffer_lifetime_;
  VkBuffer buffer_ = VK_NULL_HANDLE;
  std::span<uint8_t> mapped_;
  std::vector<TextureCopy> copies_;
  VkDeviceSize first_vertex_byte_ = 0;
  VkDeviceSize first_index_byte_ = 0;
};

}  // namespace

Result<std::unique_ptr<Presenter>> make_vulkan_presenter(SDL_Window* window) {
  auto device = HEDDLE_TRY(open_device(window));
  auto presenter = std::make_unique<VulkanPresenter>(window, std::move(device));
  HEDDLE_TRY(presenter->start());
  return presenter;
}

}  // namespace heddle::doom
