#include "support/dispatch.h"

#include "support/parameter_forms.h"
#include "support/record_coder.h"

namespace heddle {

static void fields(auto& coder, Is<Dispatch> auto& dispatch) {
  coder(dispatch.kernel, dispatch.lanes);
}

static void fields(auto& coder, Is<DispatchPlan::Fault> auto& fault) {
  coder(fault.location.file, fault.location.line, fault.location.column, fault.message);
}

static void fields(auto& coder, Is<DispatchPlan::Logs> auto& logs) {
  coder(logs.offset, logs.stride, logs.bytes, logs.lanes);
}

static void fields(auto& coder, Is<DispatchPlan> auto& plan) {
  coder(plan.target, plan.entry, plan.is_pipeline, plan.parameters, plan.results, plan.dispatches,
        plan.faults, plan.logs, plan.scratch_bytes, plan.data_offset, plan.data);
}

static void fields(auto& coder, Is<Launch> auto& launch) {
  coder(launch.slots_address, launch.scratch_address, launch.dispatches, launch.image);
}

namespace {

constexpr uint32_t kLaunchMagic = 0x4c444448;  // "HDDL"

Status check_lanes(std::span<const Dispatch> dispatches) {
  for (const Dispatch& dispatch : dispatches) {
    if (dispatch.lanes > 0 && dispatch.lanes <= DispatchPlan::kMaxLanes) continue;
    return Error("the dispatch of '{}' has {} lanes", dispatch.kernel, dispatch.lanes);
  }
  return {};
}

Status check_scratch(const DispatchPlan& plan) {
  const uint64_t header =
      DispatchPlan::kResultsOffset + plan.results.size() * DispatchPlan::kSlotBytes;
  if (plan.scratch_bytes < header || plan.scratch_bytes > DispatchPlan::kMaxScratchBytes) {
    return Error("it asks for {} bytes of scratch memory", plan.scratch_bytes);
  }
  if (plan.data_offset > plan.scratch_bytes ||
      plan.data.size() > plan.scratch_bytes - plan.data_offset) {
    return Error("its data lies outside its scratch memory");
  }
  for (const DispatchPlan::Logs& logs : plan.logs) {
    const uint64_t room = plan.scratch_bytes;
    if (logs.offset > room || logs.stride > room || logs.lanes - 1 >= DispatchPlan::kMaxLanes ||
        logs.offset + (logs.lanes - 1) * logs.stride + logs.bytes > room) {
      return Error("its logs lie outside its scratch memory");
    }
  }
  return {};
}

}  // namespace

uint64_t DispatchPlan::reserve(uint64_t bytes, uint64_t alignment) {
  const uint64_t offset = align_up(scratch_bytes, alignment);
  scratch_bytes = offset + bytes;
  return offset;
}

Bytes encode_plan(const DispatchPlan& plan) {
  RecordWriter writer;
  writer(kDispatchPlanVersion, uint32_t{0}, plan);
  return writer.take();
}

Result<DispatchPlan> decode_plan(ByteSpan bytes) {
  RecordReader reader(bytes);
  uint32_t version = 0;
  uint32_t checksum = 0;
  DispatchPlan plan;
  reader(version, checksum);
  if (version > kDispatchPlanVersion) {
    return Error("the plan has version {}, but this heddle reads up to version {}", version,
                 kDispatchPlanVersion);
  }
  reader(plan);
  HEDDLE_TRY(reader.finish("dispatch records"));
  HEDDLE_TRY(check_lanes(plan.dispatches));
  HEDDLE_TRY(check_scratch(plan));
  for (const auto* list : {&plan.parameters, &plan.results}) {
    for (const Executable::Parameter& parameter : *list) {
      if (parameter.is_buffer || parameter.bytes <= DispatchPlan::kSlotBytes) continue;
      return Error("its scalar '{}' has {} bytes", parameter.name, parameter.bytes);
    }
  }
  return plan;
}

Bytes encode_launch(const Launch& launch) {
  RecordWriter writer;
  writer(kLaunchMagic, launch);
  Bytes bytes = writer.take();
  // Its last byte says how many were added.
  const auto padding = static_cast<uint8_t>(4 - bytes.size() % 4);
  bytes.insert(bytes.end(), padding, padding);
  return bytes;
}

Result<Launch> decode_launch(ByteSpan bytes) {
  if (bytes.size() < 8 || load_bytes<uint32_t>(bytes.data()) != kLaunchMagic || bytes.back() > 4) {
    return Error("this device runs the streams that loader.h makes, and this is not one");
  }
  RecordReader reader(bytes.subspan(4, bytes.size() - 4 - bytes.back()));
  Launch launch;
  reader(launch);
  HEDDLE_TRY(reader.finish("launch records"));
  HEDDLE_TRY(check_lanes(launch.dispatches));
  return launch;
}

}  // namespace heddle
