#include "viewer/vulkan/pipeline.h"

#include <imgui.h>

#include <cstddef>
#include <span>

namespace heddle::doom::vulkan {
namespace {

constexpr uint32_t kVertexShader[] = {
#include "triangles.vert.inc"
};
constexpr uint32_t kFragmentShader[] = {
#include "triangles.frag.inc"
};

Result<VkRenderPass> make_render_pass(Device& vk) {
  const VkAttachmentDescription window{.format = vk.format.format,
                                       .samples = VK_SAMPLE_COUNT_1_BIT,
                                       .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                       .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                       .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                       .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                       .finalLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR};
  const VkAttachmentReference target{0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
  const VkSubpassDescription subpass{.colorAttachmentCount = 1, .pColorAttachments = &target};
  const VkSubpassDependency after_acquire{
      .srcSubpass = VK_SUBPASS_EXTERNAL,
      .srcStageMask = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
      .dstStageMask = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
      .dstAccessMask = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT};
  return vk.lifetime.create(vk.handle, vk.CreateRenderPass, vk.DestroyRenderPass,
                            {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                             .attachmentCount = 1,
                             .pAttachments = &window,
                             .subpassCount = 1,
                             .pSubpasses = &subpass,
                             .dependencyCount = 1,
                             .pDependencies = &after_acquire});
}

Status make_layout(Device& vk, Pipeline& pipeline) {
  const VkDescriptorSetLayoutBinding binding{0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1,
                                             VK_SHADER_STAGE_FRAGMENT_BIT};
  VkDescriptorSetLayout set_layout = HEDDLE_TRY(
      vk.lifetime.create(vk.handle, vk.CreateDescriptorSetLayout, vk.DestroyDescriptorSetLayout,
                         {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                          .bindingCount = 1,
                          .pBindings = &binding}));
  const VkDescriptorPoolSize pool_size{binding.descriptorType, 1};
  VkDescriptorPool pool =
      HEDDLE_TRY(vk.lifetime.create(vk.handle, vk.CreateDescriptorPool, vk.DestroyDescriptorPool,
                                    {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                     .maxSets = 1,
                                     .poolSizeCount = 1,
                                     .pPoolSizes = &pool_size}));
  const VkDescriptorSetAllocateInfo set{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                        .descriptorPool = pool,
                                        .descriptorSetCount = 1,
                                        .pSetLayouts = &set_layout};
  HEDDLE_TRY(check(vk.AllocateDescriptorSets(vk.handle, &set, &pipeline.descriptors),
                   "allocate a descriptor set"));
  const VkPushConstantRange constants{kBothStages, 0, sizeof(DrawConstants)};
  pipeline.layout =
      HEDDLE_TRY(vk.lifetime.create(vk.handle, vk.CreatePipelineLayout, vk.DestroyPipelineLayout,
                                    {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                     .setLayoutCount = 1,
                                     .pSetLayouts = &set_layout,
                                     .pushConstantRangeCount = 1,
                                     .pPushConstantRanges = &constants}));
  return {};
}

Result<VkPipelineShaderStageCreateInfo> make_stage(Device& vk, VkShaderStageFlagBits stage,
                                                   std::span<const uint32_t> code) {
  VkShaderModule shader =
      HEDDLE_TRY(vk.lifetime.create(vk.handle, vk.CreateShaderModule, vk.DestroyShaderModule,
                                    {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                     .codeSize = code.size_bytes(),
                                     .pCode = code.data()}));
  return VkPipelineShaderStageCreateInfo{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
      .stage = stage,
      .module = shader,
      .pName = "main"};
}

constexpr VkVertexInputBindingDescription kVertexBinding{0, sizeof(ImDrawVert)};
constexpr VkVertexInputAttributeDescription kVertexAttributes[] = {
    {0, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(ImDrawVert, pos)},
    {1, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(ImDrawVert, uv)},
    {2, 0, VK_FORMAT_R8G8B8A8_UNORM, offsetof(ImDrawVert, col)}};
constexpr VkPipelineVertexInputStateCreateInfo kVertexInput{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
    .vertexBindingDescriptionCount = 1,
    .pVertexBindingDescriptions = &kVertexBinding,
    .vertexAttributeDescriptionCount = std::size(kVertexAttributes),
    .pVertexAttributeDescriptions = kVertexAttributes};
constexpr VkPipelineInputAssemblyStateCreateInfo kAssembly{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
    .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
constexpr VkPipelineViewportStateCreateInfo kViewport{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
    .viewportCount = 1,
    .scissorCount = 1};
constexpr VkPipelineRasterizationStateCreateInfo kRasterization{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
constexpr VkPipelineMultisampleStateCreateInfo kMultisample{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
    .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
constexpr VkPipelineColorBlendAttachmentState kOver{
    .blendEnable = VK_TRUE,
    .srcColorBlendFactor = VK_BLEND_FACTOR_SRC_ALPHA,
    .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
    .colorWriteMask =
        VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT};
constexpr VkPipelineColorBlendStateCreateInfo kBlend{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
    .attachmentCount = 1,
    .pAttachments = &kOver};
constexpr VkDynamicState kDynamicStates[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
constexpr VkPipelineDynamicStateCreateInfo kDynamic{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
    .dynamicStateCount = std::size(kDynamicStates),
    .pDynamicStates = kDynamicStates};

}  // namespace

Result<Pipeline> make_pipeline(Device& vk) {
  Pipeline pipeline;
  pipeline.render_pass = HEDDLE_TRY(make_render_pass(vk));
  HEDDLE_TRY(make_layout(vk, pipeline));
  const VkPipelineShaderStageCreateInfo stages[] = {
      HEDDLE_TRY(make_stage(vk, VK_SHADER_STAGE_VERTEX_BIT, kVertexShader)),
      HEDDLE_TRY(make_stage(vk, VK_SHADER_STAGE_FRAGMENT_BIT, kFragmentShader))};
  const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          .stageCount = std::size(stages),
                                          .pStages = stages,
                                          .pVertexInputState = &kVertexInput,
                                          .pInputAssemblyState = &kAssembly,
                                          .pViewportState = &kViewport,
                                          .pRasterizationState = &kRasterization,
                                          .pMultisampleState = &kMultisample,
                                          .pColorBlendState = &kBlend,
                                          .pDynamicState = &kDynamic,
                                          .layout = pipeline.layout,
                                          .renderPass = pipeline.render_pass};
  HEDDLE_TRY(check(
      vk.CreateGraphicsPipelines(vk.handle, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline.handle),
      "create the pipeline"));
  vk.lifetime.add([&vk, made = pipeline.handle] { vk.DestroyPipeline(vk.handle, made, nullptr); });
  return pipeline;
}

}  // namespace heddle::doom::vulkan
