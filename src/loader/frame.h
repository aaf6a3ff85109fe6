// Packs a plain function's arguments into its frame, and unpacks what it wrote.
//
// Going through a copy lets a buffer have any size and alignment, though DMA moves whole words, and
// keeps the bytes that the function does not write. While there is room each buffer starts in a
// memory bank of its own, so that a loop over several of them does not stall.
#pragma once

#include <span>
#include <vector>

#include "heddle/loader.h"
#include "sim/core/watch.h"
#include "support/error.h"
#include "support/executable.h"

namespace heddle::loader {

class FrameLayout {
 public:
  /// Fails if the buffers overlap, which the function was compiled not to expect, or do not fit.
  static Result<FrameLayout> create(const Executable& executable,
                                    std::span<const heddle_argument> arguments);

  /// How much of the frame's part that `transfer` covers must move: at least one word.
  uint32_t bytes_in_use(const Executable::Transfer& transfer) const;

  /// For each parameter, where the core finds its buffer.
  const std::vector<sim::AddressRange>& arguments() const { return arguments_; }

  void pack(uint8_t* frame) const;
  void unpack(const uint8_t* frame) const;

 private:
  struct Piece {
    std::span<uint8_t> host;
    uint64_t offset = 0;

    uint64_t end() const { return offset + host.size(); }
  };

  std::vector<uint64_t> slots_;
  std::vector<sim::AddressRange> arguments_;
  /// By rising offset.
  std::vector<Piece> pieces_;
};

/// The bytes that a buffer argument binds.
std::span<uint8_t> bound_bytes(const heddle_argument& argument);

}  // namespace heddle::loader
