#include "loader/frame.h"

#include <algorithm>
#include <numeric>

namespace heddle::loader {

Result<FrameLayout> FrameLayout::create(const Executable& executable,
                                        std::span<const heddle_argument> arguments) {
  constexpr uint32_t kAlignment = Executable::Frame::kAlignment;
  FrameLayout layout;
  layout.slots_.resize(executable.parameters.size() + executable.results.size());

  // Visit the arguments of each buffer together and from low to high, in an order that does not
  // depend on where the host put the buffers.
  const auto key = [&](size_t index) {
    size_t first = 0;
    while (arguments[first].buffer != arguments[index].buffer) ++first;
    return std::pair(first, arguments[index].offset);
  };
  std::vector<size_t> order(arguments.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](size_t a, size_t b) { return key(a) < key(b); });

  uint64_t end = executable.frame_slot_bytes();
  const heddle_buffer* previous = nullptr;
  for (const size_t index : order) {
    const heddle_argument& argument = arguments[index];
    if (argument.buffer == nullptr) {
      layout.slots_[index] = argument.value;
      continue;
    }
    uint8_t* host = static_cast<uint8_t*>(heddle_buffer_data(argument.buffer)) + argument.offset;
    if (argument.buffer != previous || host >= std::to_address(layout.pieces_.back().host.end())) {
      layout.pieces_.push_back({.host = {host, size_t{0}}, .offset = align_up(end, kAlignment)});
    }
    previous = argument.buffer;
    Piece& piece = layout.pieces_.back();
    const auto start = static_cast<size_t>(host - piece.host.data());
    if (start % kAlignment != 0) {
      return Error("'{}' overlaps another argument at a distance that is not a multiple of {}",
                   executable.parameters[index].name, kAlignment);
    }
    piece.host = {piece.host.data(), std::max(piece.host.size(), start + argument.bytes)};
    piece.is_written |= executable.parameters[index].is_written;
    layout.slots_[index] = executable.frame.address + piece.offset + start;
    end = piece.offset + piece.host.size();
  }

  end = align_up(end, 4);
  if (end > executable.frame.capacity) {
    return Error("the arguments of '{}' need {} bytes, but its tile can reach only {}",
                 executable.entry, end, executable.frame.capacity)
        .hint("use smaller buffers, or stream them through a pipeline");
  }
  layout.bytes_ = static_cast<uint32_t>(end);
  return layout;
}

void FrameLayout::pack(uint8_t* frame) const {
  // What a stray read finds between the pieces must not depend on earlier submissions.
  std::fill_n(frame, bytes_, 0);
  for (size_t slot = 0; slot < slots_.size(); ++slot) {
    store_bytes(frame + slot * Executable::Frame::kSlotBytes, slots_[slot]);
  }
  for (const Piece& piece : pieces_) {
    std::copy(piece.host.begin(), piece.host.end(), frame + piece.offset);
  }
}

void FrameLayout::unpack(const uint8_t* frame) const {
  for (const Piece& piece : pieces_) {
    if (piece.is_written) std::copy_n(frame + piece.offset, piece.host.size(), piece.host.data());
  }
}

}  // namespace heddle::loader
