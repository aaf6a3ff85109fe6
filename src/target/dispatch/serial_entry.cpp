#include "ir/builder.h"
#include "target/dispatch/dispatch.h"

namespace heddle::dispatch {
namespace {

using namespace ir;

/// Scratch memory up to this size lies on the stack, which makes the function reentrant.
constexpr uint64_t kMostStackBytes = uint64_t{256} << 10;
/// A page, as a loader gives it: a lane's globals are aligned only within it.
constexpr uint32_t kScratchAlignment = 4096;

Type parameter_type(const Executable::Parameter& parameter) {
  if (parameter.is_buffer) return kBuffer;
  if (parameter.type == "i1") return kI1;
  if (parameter.type == "f32") return kF32;
  if (parameter.type == "f64") return kF64;
  if (parameter.type == "f16") return kF16;
  if (parameter.type == "bf16") return kBF16;
  return integer_type(8 * parameter.bytes);
}

Value make_scratch(Builder& builder, const DispatchPlan& plan) {
  if (plan.scratch_bytes <= kMostStackBytes) {
    return builder.local_buffer(plan.scratch_bytes, kScratchAlignment);
  }
  Module& module = builder.function().module();
  Global& scratch = module.add_global(module.unique_symbol(plan.entry + ".scratch"));
  scratch.is_writable = true;
  scratch.alignment = kScratchAlignment;
  scratch.bytes.resize(plan.scratch_bytes);
  return builder.global(scratch.name);
}

void call_each_lane(Builder& builder, const Dispatch& dispatch, Value slots) {
  Function& function = builder.function();
  const Block body = function.add_block();
  const Block again = function.add_block();
  const Block done = function.add_block();
  builder.branch(body, {builder.constant(kI32, 0)});

  builder.move_to_end(body);
  const Value lane = builder.named(function.add_argument(body, kI32), "lane");
  builder.call(function.module().intern(dispatch.kernel), {lane, slots});
  const Value next = builder.binary(Opcode::kAddI, lane, 1);
  const Value lanes = builder.constant(kI32, dispatch.lanes);
  builder.cond_branch(builder.compare(Predicate::kNe, next, lanes), again, done);
  builder.move_to_end(again);
  builder.branch(body, {next});
  builder.move_to_end(done);
}

}  // namespace

Status add_serial_entry(Module& module, const DispatchPlan& plan) {
  if (!plan.is_pipeline) return {};
  const Function& first = *module.find_function(plan.dispatches.front().kernel);
  if (plan.scratch_bytes > kMaxObjectBytes) {
    return Error(first.location(), "'{}' needs {} bytes for its flows and lanes; a CPU allows {}",
                 plan.entry, plan.scratch_bytes, kMaxObjectBytes);
  }
  Function& entry = module.add_function(module.unique_symbol(plan.entry));
  entry.is_public = true;
  entry.place = first.place;
  entry.result_types = {kI32};
  Builder builder(entry);
  builder.place = entry.place;

  const uint64_t scratch_slot = plan.scratch_slot_offset();
  const Value slots = builder.local_buffer(scratch_slot + DispatchPlan::kSlotBytes, 8);
  const Value scratch = make_scratch(builder, plan);
  int64_t offset = 0;
  for (const Executable::Parameter& parameter : plan.parameters) {
    Value value =
        entry.add_argument(entry.entry(), parameter_type(parameter), module.intern(parameter.name));
    if (entry.type(value) == kI1) value = builder.resize(value, kI32, false);
    builder.store(value, builder.advance(slots, offset));
    offset += DispatchPlan::kSlotBytes;
  }
  builder.store(scratch, builder.advance(slots, offset));
  const Value fault = builder.advance(scratch, DispatchPlan::kFaultOffset);
  builder.store(builder.constant(kI32, 0), fault);
  for (const Dispatch& dispatch : plan.dispatches) call_each_lane(builder, dispatch, slots);
  builder.return_values({builder.load(kI32, fault)});
  return {};
}

}  // namespace heddle::dispatch
