#include "target/dispatch/scratch.h"

#include "target/dispatch/dispatch.h"

namespace heddle::dispatch {

using namespace ir;

Value load_slot(Builder& builder, size_t index, Type type) {
  const auto offset = static_cast<int64_t>(index * DispatchPlan::kSlotBytes);
  const Value slot = builder.advance(builder.function().parameters()[1], offset);
  if (type == kI1) return builder.resize(builder.load(kI32, slot), kI1, false);
  return builder.load(type, slot);
}

Value scratch_address(Builder& builder, const DispatchPlan& plan) {
  return builder.assume_alignment(load_slot(builder, plan.parameters.size(), kBuffer),
                                  kLaneAlignment);
}

Value reserve_for_lanes(Builder& builder, DispatchPlan& plan, uint32_t lanes, uint64_t bytes,
                        uint32_t alignment) {
  const uint64_t stride = align_up(bytes, alignment);
  const uint64_t offset = plan.reserve(stride * lanes, alignment);
  const Value first = builder.advance(scratch_address(builder, plan), static_cast<int64_t>(offset));
  if (lanes == 1) return first;
  return builder.advance(first, builder.function().parameters()[0], static_cast<int64_t>(stride));
}

void report_fault(Builder& builder, DispatchPlan& plan, Location location, std::string message) {
  plan.faults.push_back({std::move(location), std::move(message)});
  const Value word = builder.advance(scratch_address(builder, plan), DispatchPlan::kFaultOffset);
  builder.store(builder.constant(kI32, plan.faults.size()), word);
}

void report_traps(Module& module, DispatchPlan& plan) {
  for (const Dispatch& dispatch : plan.dispatches) {
    Function& kernel = *module.find_function(dispatch.kernel);
    for (const Block block : kernel.blocks) {
      const Op last = kernel.terminator(block);
      if (kernel[last].opcode != Opcode::kUnreachable) continue;
      Builder builder(kernel, last);
      report_fault(builder, plan, kernel.location(last),
                   "an assertion failed, or the program reached code that it must not");
      builder.return_values();
      kernel.erase(last);
    }
  }
}

Status check_scratch_size(const DispatchPlan& plan, const Location& location) {
  if (plan.scratch_bytes <= DispatchPlan::kMaxScratchBytes) return {};
  return Error(location, "'{}' needs {} bytes for its flows and its lanes; the limit is {}",
               plan.entry, plan.scratch_bytes, DispatchPlan::kMaxScratchBytes);
}

}  // namespace heddle::dispatch
