#include "loader/invocation.h"

#include <algorithm>

namespace heddle::loader {
namespace {

using Length = Executable::Length;
using PatchKind = Executable::PatchKind;

constexpr unsigned kAddressBits = 48;

/// The bits of `value` that a scalar's type has.
uint64_t truncate(uint64_t value, const Executable::Parameter& scalar) {
  return value & low_mask(scalar.type == "i1" ? 1 : static_cast<unsigned>(scalar.bytes) * 8);
}

Status check_argument(const Executable& executable, size_t index, const heddle_argument& argument) {
  const Executable::Parameter& parameter = executable.parameters[index];
  const auto refuse = [&](const std::string& why) {
    return Error("argument {} of '{}', '{}', {}", index + 1, executable.entry, parameter.name, why);
  };
  if (!parameter.is_buffer) {
    if (argument.buffer == nullptr) return {};
    return refuse(fmt::format("must be a value of type {}, not a buffer", parameter.type));
  }
  if (argument.buffer == nullptr) return refuse("must be a buffer, not a value");
  const uint64_t size = heddle_buffer_size(argument.buffer);
  if (argument.offset > size || argument.bytes > size - argument.offset) {
    return refuse(fmt::format("takes {} bytes at offset {} of a buffer that has only {}",
                              argument.bytes, argument.offset, size));
  }
  if (argument.bytes < parameter.bytes) {
    return refuse(fmt::format("needs {} bytes, but has {}", parameter.bytes, argument.bytes));
  }
  if (!executable.has_frame() && argument.offset % 4 != 0) {
    return refuse(fmt::format("has offset {}, which is not a multiple of 4", argument.offset));
  }
  return {};
}

}  // namespace

Result<std::shared_ptr<Kernel>> Kernel::load(heddle_device* device,
                                             std::shared_ptr<const Executable> executable) {
  OwnedContext context =
      HEDDLE_TRY(create_owned<OwnedContext>(heddle_context_create, device, executable->columns));
  return std::make_shared<Kernel>(Kernel{std::move(executable), device, std::move(context)});
}

Result<Invocation> Invocation::create(std::shared_ptr<Kernel> kernel,
                                      std::span<const heddle_argument> arguments) {
  Invocation invocation;
  invocation.kernel_ = std::move(kernel);
  HEDDLE_TRY(invocation.bind(arguments));

  const auto& [executable, device, context] = *invocation.kernel_;
  invocation.stream_ = HEDDLE_TRY(create_owned<OwnedStream>(heddle_stream_create, context.get(),
                                                            executable->transaction.data(),
                                                            executable->transaction.size()));
  if (executable->has_frame()) {
    invocation.frame_ = HEDDLE_TRY(
        create_owned<OwnedBuffer>(heddle_buffer_create, device, executable->frame.capacity));
  }
  return invocation;
}

Status Invocation::bind(std::span<const heddle_argument> arguments) {
  if (in_flight_) return Error("an invocation cannot be bound while it is in flight");
  const std::vector<Executable::Parameter>& parameters = executable().parameters;
  if (arguments.size() != parameters.size()) {
    return Error("'{}' takes {} argument{}, but got {}", executable().entry, parameters.size(),
                 parameters.size() == 1 ? "" : "s", arguments.size());
  }
  std::vector<heddle_argument> checked(arguments.begin(), arguments.end());
  for (size_t index = 0; index < checked.size(); ++index) {
    HEDDLE_TRY(check_argument(executable(), index, checked[index]));
    if (!parameters[index].is_buffer) {
      checked[index].value = truncate(checked[index].value, parameters[index]);
    }
  }
  if (executable().has_frame()) layout_ = HEDDLE_TRY(FrameLayout::create(executable(), checked));
  arguments_ = std::move(checked);
  stream_is_bound_ = false;
  return {};
}

Status Invocation::submit() {
  if (in_flight_) return Error("this invocation is still in flight; wait for it first");
  if (frame_) layout_.pack(bound_bytes(buffer(executable().frame_buffer())).data());
  moved_.clear();
  for (const Executable::Transfer& transfer : executable().transfers) {
    moved_.push_back(HEDDLE_TRY(measure(transfer)));
  }
  for (const Executable::Patch& patch : executable().patches) {
    if (!stream_is_bound_ || patch.kind == PatchKind::kLength) HEDDLE_TRY(apply(patch));
  }
  stream_is_bound_ = true;

  std::vector<heddle_buffer*> buffers;
  for (const Range& range : touched_ranges(/*only_outputs=*/false)) {
    HEDDLE_TRY(
        from_c_error(heddle_buffer_flush(range.buffer, range.begin, range.end - range.begin)));
    if (buffers.empty() || buffers.back() != range.buffer) buffers.push_back(range.buffer);
  }
  submission_ = HEDDLE_TRY(create_owned<OwnedSubmission>(heddle_stream_submit, stream_.get(),
                                                         buffers.data(), buffers.size()));
  in_flight_ = true;
  return {};
}

Status Invocation::wait(uint64_t timeout_milliseconds) {
  if (!submission_) return Error("this invocation has not been submitted");
  Status status = from_c_error(heddle_submission_wait(submission_.get(), timeout_milliseconds));
  if (!status.ok()) {
    if (!heddle_submission_finished(submission_.get())) return status;
    // It may have ended well just after the time ran out.
    status = from_c_error(heddle_submission_wait(submission_.get(), 0));
  }
  const bool has_news = std::exchange(in_flight_, false);
  if (!status.ok() || !has_news) return status;
  return collect_outputs();
}

uint64_t Invocation::bytes_moved(bool is_output) const {
  uint64_t bytes = 0;
  for (size_t index = 0; index < moved_.size(); ++index) {
    const Executable::Transfer& transfer = executable().transfers[index];
    if (transfer.is_output == is_output) bytes += uint64_t{moved_[index]} * transfer.count;
  }
  return bytes;
}

heddle_argument Invocation::buffer(uint32_t number) const {
  if (number < arguments_.size()) return arguments_[number];
  return {.buffer = frame_.get(), .bytes = executable().frame.capacity};
}

Result<uint32_t> Invocation::measure(const Executable::Transfer& transfer) const {
  if (transfer.length == Length::kWhole) return transfer.record_bytes;
  if (transfer.length == Length::kFrame) return layout_.bytes_in_use(transfer);
  const uint8_t* data = bound_bytes(buffer(transfer.buffer)).data();
  uint32_t longest = 0;
  for (uint64_t record = 0; record < transfer.count; ++record) {
    const uint64_t offset = transfer.offset + record * transfer.stride();
    const auto stated = load_bytes<uint32_t>(data + offset);
    if (stated < sizeof stated || stated > transfer.record_bytes) {
      return Error("the record at byte {} of '{}' states a length of {}; it must be from 4 to {}",
                   offset, executable().parameters[transfer.buffer].name, stated,
                   transfer.record_bytes);
    }
    longest = std::max(longest, stated);
  }
  return static_cast<uint32_t>(align_up(longest, 4));
}

Status Invocation::apply(const Executable::Patch& patch) {
  uint64_t bits = 0;
  std::memcpy(&bits, executable().transaction.data() + patch.position, patch.bytes());
  switch (patch.kind) {
    case PatchKind::kAddress: {
      const heddle_argument target = buffer(patch.source);
      bits &= ~low_mask(kAddressBits);
      bits |= heddle_buffer_address(target.buffer) + target.offset + patch.offset;
      break;
    }
    case PatchKind::kLength:
      bits -= (executable().transfers[patch.source].record_bytes - moved_[patch.source]) / 4;
      break;
    case PatchKind::kValue: bits = arguments_[patch.source].value; break;
  }
  return from_c_error(heddle_stream_patch(stream_.get(), patch.position, &bits, patch.bytes()));
}

std::vector<Invocation::Range> Invocation::touched_ranges(bool only_outputs) const {
  std::vector<Range> ranges;
  for (size_t index = 0; index < moved_.size(); ++index) {
    const Executable::Transfer& transfer = executable().transfers[index];
    if (only_outputs && !transfer.is_output) continue;
    const heddle_argument bound = buffer(transfer.buffer);
    ranges.push_back(
        {bound.buffer, bound.offset + transfer.offset, bound.offset + transfer.end(moved_[index])});
  }
  std::sort(ranges.begin(), ranges.end(), [](const Range& a, const Range& b) {
    return a.buffer != b.buffer ? std::less()(a.buffer, b.buffer) : a.begin < b.begin;
  });
  std::vector<Range> merged;
  for (const Range& range : ranges) {
    if (merged.empty() || merged.back().buffer != range.buffer || merged.back().end < range.begin) {
      merged.push_back(range);
    }
    merged.back().end = std::max(merged.back().end, range.end);
  }
  return merged;
}

Status Invocation::collect_outputs() {
  for (const Range& range : touched_ranges(/*only_outputs=*/true)) {
    HEDDLE_TRY(
        from_c_error(heddle_buffer_invalidate(range.buffer, range.begin, range.end - range.begin)));
  }
  if (!frame_) return {};
  const uint8_t* frame = bound_bytes(buffer(executable().frame_buffer())).data();
  layout_.unpack(frame);
  results_.clear();
  for (const Executable::Parameter& result : executable().results) {
    const size_t slot = arguments_.size() + results_.size();
    results_.push_back(
        truncate(load_bytes<uint64_t>(frame + slot * Executable::Frame::kSlotBytes), result));
  }
  return {};
}

}  // namespace heddle::loader
