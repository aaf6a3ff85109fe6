#include "loader/frame.h"

#include <algorithm>

namespace heddle::loader {
namespace {

using Frame = Executable::Frame;

bool overlap(const heddle_argument& a, const heddle_argument& b) {
  return a.buffer == b.buffer &&
         std::max(a.offset, b.offset) < std::min(a.offset + a.bytes, b.offset + b.bytes);
}

}  // namespace

Result<FrameLayout> FrameLayout::create(const Executable& executable,
                                        std::span<const heddle_argument> arguments) {
  uint64_t offset = align_up(executable.frame_slot_bytes(), Frame::kAlignment);
  uint64_t needed = offset;
  for (size_t index = 0; index < arguments.size(); ++index) {
    if (arguments[index].buffer == nullptr) continue;
    needed += align_up(arguments[index].bytes, Frame::kAlignment);
    for (size_t earlier = 0; earlier < index; ++earlier) {
      if (!overlap(arguments[earlier], arguments[index])) continue;
      return Error("the buffers '{}' and '{}' of '{}' overlap", executable.parameters[earlier].name,
                   executable.parameters[index].name, executable.entry)
          .hint("to work in place, give the function one pointer");
    }
  }
  if (needed > executable.frame.capacity) {
    return Error("the arguments of '{}' need {} bytes, but its tile can reach only {}",
                 executable.entry, needed, executable.frame.capacity)
        .hint("use smaller buffers, or stream them through a pipeline");
  }

  FrameLayout layout;
  uint64_t spare = executable.frame.capacity - needed;
  for (const heddle_argument& argument : arguments) {
    if (argument.buffer == nullptr) {
      layout.slots_.push_back(argument.value);
      layout.arguments_.emplace_back();
      continue;
    }
    const uint64_t gap = align_up(offset, Frame::kBankBytes) - offset;
    if (!layout.pieces_.empty() && gap <= spare) {
      spare -= gap;
      offset += gap;
    }
    const auto address = static_cast<uint32_t>(executable.frame.address + offset);
    layout.slots_.push_back(address);
    layout.arguments_.push_back({address, address + static_cast<uint32_t>(argument.bytes)});
    layout.pieces_.push_back({bound_bytes(argument), offset});
    offset += align_up(argument.bytes, Frame::kAlignment);
  }
  layout.slots_.resize(arguments.size() + executable.results.size());
  return layout;
}

uint32_t FrameLayout::bytes_in_use(const Executable::Transfer& transfer) const {
  const uint64_t limit = transfer.offset + transfer.record_bytes;
  uint64_t end = slots_.size() * Frame::kSlotBytes;
  for (const Piece& piece : pieces_) {
    if (piece.offset < limit) end = piece.end();
  }
  return static_cast<uint32_t>(
      align_up(std::clamp(end, transfer.offset + 4, limit) - transfer.offset, 4));
}

void FrameLayout::pack(uint8_t* frame) const {
  for (size_t slot = 0; slot < slots_.size(); ++slot) {
    store_bytes(frame + slot * Frame::kSlotBytes, slots_[slot]);
  }
  for (const Piece& piece : pieces_) {
    std::copy(piece.host.begin(), piece.host.end(), frame + piece.offset);
  }
}

void FrameLayout::unpack(const uint8_t* frame) const {
  for (const Piece& piece : pieces_) {
    std::copy_n(frame + piece.offset, piece.host.size(), piece.host.data());
  }
}

std::span<uint8_t> bound_bytes(const heddle_argument& argument) {
  return {static_cast<uint8_t*>(heddle_buffer_data(argument.buffer)) + argument.offset,
          argument.bytes};
}

}  // namespace heddle::loader
