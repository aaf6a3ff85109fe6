// The one graphics pipeline: blended, textured triangles with Dear ImGui's vertices.
#pragma once

#include "viewer/vulkan/device.h"

namespace heddle::doom::vulkan {

/// The shaders' push constants.
struct DrawConstants {
  float window_size[2];
  int32_t texture_size[2];
  int32_t first_texel;
};

constexpr VkShaderStageFlags kBothStages =
    VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;

struct Pipeline {
  VkRenderPass render_pass = VK_NULL_HANDLE;
  /// Binding 0 is the buffer that holds the textures.
  VkDescriptorSet descriptors = VK_NULL_HANDLE;
  VkPipelineLayout layout = VK_NULL_HANDLE;
  VkPipeline handle = VK_NULL_HANDLE;
};

/// It lives as long as the device.
Result<Pipeline> make_pipeline(Device& vk);

}  // namespace heddle::doom::vulkan
