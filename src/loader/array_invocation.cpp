#include "loader/array_invocation.h"

#include <algorithm>

namespace heddle::loader {
namespace {

using Length = Executable::Length;
using PatchKind = Executable::PatchKind;

constexpr unsigned kAddressBits = 48;

}  // namespace

Status ArrayInvocation::allocate() {
  const Bytes& transaction = executable().transaction;
  stream_ = HEDDLE_TRY(create_owned<OwnedStream>(heddle_stream_create, kernel_->context.get(),
                                                 transaction.data(), transaction.size()));
  if (executable().has_frame()) {
    frame_ = HEDDLE_TRY(create_owned<OwnedBuffer>(heddle_buffer_create, kernel_->device,
                                                  executable().frame.capacity));
  }
  if (executable().log_bytes() != 0) {
    logs_ = HEDDLE_TRY(
        create_owned<OwnedBuffer>(heddle_buffer_create, kernel_->device, executable().log_bytes()));
  }
  return {};
}

Status ArrayInvocation::accept(std::span<const heddle_argument> arguments) {
  if (executable().has_frame()) layout_ = HEDDLE_TRY(FrameLayout::create(executable(), arguments));
  stream_is_bound_ = false;
  return {};
}

Result<std::vector<heddle_buffer*>> ArrayInvocation::prepare() {
  if (frame_) layout_.pack(bound_bytes(buffer(executable().frame_buffer())).data());
  moved_.clear();
  for (const Executable::Transfer& transfer : executable().transfers) {
    moved_.push_back(HEDDLE_TRY(measure(transfer)));
  }
  for (const Executable::Patch& patch : executable().patches) {
    if (!stream_is_bound_ || patch.kind == PatchKind::kLength) HEDDLE_TRY(apply(patch));
  }
  stream_is_bound_ = true;
  session_ = std::make_shared<debug::Session>(
      debug::Atlas({kernel_->image, &executable()}, layout_.arguments()), debugging_);

  std::vector<heddle_buffer*> buffers;
  for (const Range& range : touched_ranges(/*only_outputs=*/false)) {
    HEDDLE_TRY(
        from_c_error(heddle_buffer_flush(range.buffer, range.begin, range.end - range.begin)));
    if (buffers.empty() || buffers.back() != range.buffer) buffers.push_back(range.buffer);
  }
  return buffers;
}

uint64_t ArrayInvocation::bytes_moved(bool is_output) const {
  uint64_t bytes = 0;
  for (size_t index = 0; index < moved_.size(); ++index) {
    const Executable::Transfer& transfer = executable().transfers[index];
    if (transfer.is_output == is_output) bytes += uint64_t{moved_[index]} * transfer.count;
  }
  return bytes;
}

heddle_argument ArrayInvocation::buffer(uint32_t number) const {
  if (number < arguments_.size()) return arguments_[number];
  if (number == Executable::kLogBuffer)
    return {.buffer = logs_.get(), .bytes = executable().log_bytes()};
  return {.buffer = frame_.get(), .bytes = executable().frame.capacity};
}

Result<uint32_t> ArrayInvocation::measure(const Executable::Transfer& transfer) const {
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

Status ArrayInvocation::apply(const Executable::Patch& patch) {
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

std::vector<ArrayInvocation::Range> ArrayInvocation::touched_ranges(bool only_outputs) const {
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

Status ArrayInvocation::collect() {
  for (const Range& range : touched_ranges(/*only_outputs=*/true)) {
    HEDDLE_TRY(
        from_c_error(heddle_buffer_invalidate(range.buffer, range.begin, range.end - range.begin)));
  }
  if (logs_) HEDDLE_TRY(session_->read_logs(bound_bytes(buffer(Executable::kLogBuffer))));
  if (!frame_) return {};
  const uint8_t* frame = bound_bytes(buffer(executable().frame_buffer())).data();
  layout_.unpack(frame);
  read_results(frame + arguments_.size() * Executable::Frame::kSlotBytes);
  return {};
}

}  // namespace heddle::loader
