#include "loader/dispatch_invocation.h"

#include <algorithm>

#include "support/log.h"

namespace heddle::loader {
namespace {

uint8_t* data(const OwnedBuffer& buffer) {
  return static_cast<uint8_t*>(heddle_buffer_data(buffer.get()));
}

}  // namespace

Status DispatchInvocation::allocate() {
  heddle_device* const device = kernel_->device;
  slots_ = HEDDLE_TRY(create_owned<OwnedBuffer>(
      heddle_buffer_create, device, plan().scratch_slot_offset() + DispatchPlan::kSlotBytes));
  scratch_ =
      HEDDLE_TRY(create_owned<OwnedBuffer>(heddle_buffer_create, device, plan().scratch_bytes));
  std::ranges::copy(plan().data, data(scratch_) + plan().data_offset);

  const Bytes launch = encode_launch({.image = kernel_->image->file,
                                      .dispatches = plan().dispatches,
                                      .slots_address = heddle_buffer_address(slots_.get()),
                                      .scratch_address = heddle_buffer_address(scratch_.get())});
  stream_ = HEDDLE_TRY(create_owned<OwnedStream>(heddle_stream_create, kernel_->context.get(),
                                                 launch.data(), launch.size()));
  return {};
}

uint64_t DispatchInvocation::bytes_moved(bool is_output) const {
  uint64_t bytes = 0;
  for (size_t index = 0; index < arguments_.size(); ++index) {
    const Executable::Parameter& parameter = plan().parameters[index];
    if (parameter.is_buffer && (is_output ? parameter.is_written : parameter.is_read)) {
      bytes += plan().is_pipeline ? parameter.bytes : arguments_[index].bytes;
    }
  }
  return bytes;
}

Result<std::vector<heddle_buffer*>> DispatchInvocation::prepare() {
  std::vector<heddle_buffer*> buffers = {slots_.get(), scratch_.get()};
  uint8_t* slot = data(slots_);
  for (const heddle_argument& argument : arguments_) {
    if (argument.buffer != nullptr) buffers.push_back(argument.buffer);
    store_bytes(slot, argument.buffer != nullptr
                          ? heddle_buffer_address(argument.buffer) + argument.offset
                          : argument.value);
    slot += DispatchPlan::kSlotBytes;
  }
  store_bytes(slot, heddle_buffer_address(scratch_.get()));
  std::fill_n(data(scratch_), DispatchPlan::kResultsOffset, 0);
  printed_.clear();
  lost_ = 0;
  return buffers;
}

heddle_printed DispatchInvocation::printed() const {
  if (!plan().logs.empty()) return {printed_.c_str(), printed_.size(), lost_};
  heddle_printed by_device{};
  by_device.text = heddle_submission_get_printed(submission(), &by_device.size, &by_device.lost);
  return by_device;
}

Status DispatchInvocation::read_logs() {
  Status first_failure;
  for (const DispatchPlan::Logs& logs : plan().logs) {
    for (uint32_t lane = 0; lane < logs.lanes; ++lane) {
      LogContent content =
          HEDDLE_TRY(read_log({data(scratch_) + logs.offset + lane * logs.stride, logs.bytes}));
      printed_ += content.text;
      lost_ += content.lost;
      if (content.failure && first_failure.ok()) {
        first_failure = std::move(*content.failure).note({}, fmt::format("in lane {}", lane));
      }
    }
  }
  return first_failure;
}

Status DispatchInvocation::collect() {
  const auto fault = load_bytes<uint32_t>(data(scratch_) + DispatchPlan::kFaultOffset);
  if (fault > plan().faults.size()) return Error("'{}' wrote outside its memory", plan().entry);
  if (fault != 0) {
    return Error(plan().faults[fault - 1].location, "{}", plan().faults[fault - 1].message);
  }
  HEDDLE_TRY(read_logs());
  read_results(data(scratch_) + DispatchPlan::kResultsOffset);
  return {};
}

}  // namespace heddle::loader
