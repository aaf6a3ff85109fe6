#include "amdgpu/launch.h"

#include <algorithm>

#include "image/dispatch_image.h"

namespace heddle::testing {

Result<LaunchReport> launch(ByteSpan object, const Listing& listing,
                            const LaunchArguments& arguments) {
  constexpr uint32_t kWorkgroup = 32;
  constexpr uint64_t kPageBytes = 4096;
  constexpr uint8_t kJunk = 0xa5;
  const DispatchPlan plan = HEDDLE_TRY(image::read_dispatch_image(object));
  Bytes scratch(plan.scratch_bytes, kJunk);
  std::fill_n(scratch.begin(), DispatchPlan::kResultsOffset, 0);

  GpuMemory memory;
  Bytes constants = listing.constants;
  memory.map_constants(listing.constants_address, constants);
  Bytes slots;
  size_t buffers = 0;
  size_t values = 0;
  for (const Executable::Parameter& parameter : plan.parameters) {
    const size_t end = slots.size() + DispatchPlan::kSlotBytes;
    append_bytes(slots, parameter.is_buffer ? memory.map(arguments.buffers.at(buffers++))
                                            : arguments.values.at(values++));
    // A runtime copies only as many bytes as the metadata gives.
    if (!parameter.is_buffer) slots.resize(end - DispatchPlan::kSlotBytes + parameter.bytes);
    slots.resize(end, kJunk);
  }
  append_bytes(slots, memory.map(scratch, kPageBytes));

  Gpu gpu(listing);
  for (const Dispatch& dispatch : plan.dispatches) {
    HEDDLE_TRY(gpu.dispatch(dispatch.kernel, divide_up(dispatch.lanes, kWorkgroup),
                            std::min(dispatch.lanes, kWorkgroup), slots, memory));
  }
  if (const auto fault = load_bytes<uint32_t>(&scratch[DispatchPlan::kFaultOffset])) {
    return Error(plan.faults.at(fault - 1).location, "{}", plan.faults.at(fault - 1).message);
  }
  LaunchReport report{.steps = gpu.steps};
  for (size_t index = 0; index < plan.results.size(); ++index) {
    const size_t offset = DispatchPlan::kResultsOffset + index * DispatchPlan::kSlotBytes;
    report.results.push_back(load_bytes<uint64_t>(&scratch[offset]) &
                             low_mask(8 * plan.results[index].bytes));
  }
  return report;
}

}  // namespace heddle::testing
