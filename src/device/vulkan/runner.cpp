#include "device/vulkan/runner.h"

#include "device/hosted.h"

namespace heddle::device {
namespace {

using vulkan::check;

/// Mesa's software rasterizer ends every loop once an invocation has made 65,535 trips in all.
constexpr uint32_t kSoftwareTrips = 1 << 15;
/// Well within the second or two that a GPU's watchdog allows.
constexpr uint32_t kHardwareTrips = 1 << 18;

}  // namespace

Status VulkanRunner::start() {
  const Gpu& gpu = *gpu_;
  const VkPushConstantRange pushed{VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(PushConstants)};
  layout_ =
      HEDDLE_TRY(lifetime_.create(gpu.device, gpu.CreatePipelineLayout, gpu.DestroyPipelineLayout,
                                  {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                   .pushConstantRangeCount = 1,
                                   .pPushConstantRanges = &pushed}));
  fence_ = HEDDLE_TRY(lifetime_.create(gpu.device, gpu.CreateFence, gpu.DestroyFence,
                                       {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO}));
  const VkCommandPool pool =
      HEDDLE_TRY(lifetime_.create(gpu.device, gpu.CreateCommandPool, gpu.DestroyCommandPool,
                                  {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                   .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                   .queueFamilyIndex = gpu.queue_family}));
  const VkCommandBufferAllocateInfo one{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                        .commandPool = pool,
                                        .commandBufferCount = 1};
  return check(gpu.AllocateCommandBuffers(gpu.device, &one, &commands_), "allocate commands");
}

Status VulkanRunner::run(const Job& job, const std::atomic<bool>& closing) {
  Launch launch = HEDDLE_TRY(decode_launch(static_cast<HostStream&>(*job.stream).bytes()));
  uint8_t* const scratch = find_bytes(job, launch.scratch_address, DispatchPlan::kResultsOffset);
  if (!scratch) return Error("the launch's scratch memory is not among the submission's buffers");
  uint8_t* const paused = scratch + DispatchPlan::kPausedOffset;
  HEDDLE_TRY(load(launch));
  for (const Dispatch& step : launch.dispatches) {
    const VkPipeline pipeline = HEDDLE_TRY(pipeline_of(step.kernel));
    PushConstants pushed{.slots = launch.slots_address,
                         .trips = gpu_->is_software ? kSoftwareTrips : kHardwareTrips};
    do {
      if (closing) return Error("the run of '{}' was stopped", step.kernel);
      store_bytes(paused, uint32_t{0});
      HEDDLE_TRY(dispatch(pipeline, step.lanes, pushed));
      // The loader knows what the fault means.
      if (load_bytes<uint32_t>(scratch + DispatchPlan::kFaultOffset) != 0) return {};
      pushed.resumes = 1;
    } while (load_bytes<uint32_t>(paused) != 0);
  }
  return {};
}

Status VulkanRunner::load(Launch& launch) {
  if (module_ != VK_NULL_HANDLE && launch.image == image_) return {};
  const Gpu& gpu = *gpu_;
  HEDDLE_TRY(check_features(launch.image, gpu.features, gpu.name));
  pipelines_.clear();
  module_lifetime_.end();
  module_ = VK_NULL_HANDLE;
  image_ = std::move(launch.image);
  module_ = HEDDLE_TRY(
      module_lifetime_.create(gpu.device, gpu.CreateShaderModule, gpu.DestroyShaderModule,
                              {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                               .codeSize = image_.size(),
                               .pCode = reinterpret_cast<const uint32_t*>(image_.data())}));
  return {};
}

Result<VkPipeline> VulkanRunner::pipeline_of(const std::string& kernel) {
  if (const auto found = pipelines_.find(kernel); found != pipelines_.end()) return found->second;
  const Gpu& gpu = *gpu_;
  const VkComputePipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .module = module_,
                .pName = kernel.c_str()},
      .layout = layout_};
  VkPipeline pipeline = VK_NULL_HANDLE;
  HEDDLE_TRY(
      check(gpu.CreateComputePipelines(gpu.device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
            "compile a kernel"));
  module_lifetime_.add([&gpu, pipeline] { gpu.DestroyPipeline(gpu.device, pipeline, nullptr); });
  return pipelines_[kernel] = pipeline;
}

Status VulkanRunner::dispatch(VkPipeline pipeline, uint32_t lanes, const PushConstants& pushed) {
  Gpu& gpu = *gpu_;
  const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                       .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  HEDDLE_TRY(check(gpu.BeginCommandBuffer(commands_, &begin), "record commands"));
  gpu.CmdBindPipeline(commands_, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  gpu.CmdPushConstants(commands_, layout_, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof pushed, &pushed);
  gpu.CmdDispatch(commands_, lanes, 1, 1);
  const VkMemoryBarrier written{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
                                .dstAccessMask = VK_ACCESS_SHADER_READ_BIT |
                                                 VK_ACCESS_SHADER_WRITE_BIT |
                                                 VK_ACCESS_HOST_READ_BIT};
  gpu.CmdPipelineBarrier(commands_, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                         VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &written, 0, nullptr, 0, nullptr);
  HEDDLE_TRY(check(gpu.EndCommandBuffer(commands_), "record commands"));

  const VkSubmitInfo submit{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                            .commandBufferCount = 1,
                            .pCommandBuffers = &commands_};
  {
    const std::lock_guard lock(gpu.queue_mutex);
    HEDDLE_TRY(check(gpu.QueueSubmit(gpu.queue, 1, &submit, fence_), "submit a dispatch"));
  }
  HEDDLE_TRY(
      check(gpu.WaitForFences(gpu.device, 1, &fence_, VK_TRUE, UINT64_MAX), "finish a dispatch"));
  return check(gpu.ResetFences(gpu.device, 1, &fence_), "reset a fence");
}

}  // namespace heddle::device
