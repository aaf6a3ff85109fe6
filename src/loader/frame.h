// Packs a plain function's arguments into its frame, and unpacks what it wrote.
//
// Going through a copy lets a buffer have any size and alignment, though DMA moves whole words, and
// keeps the bytes that the function does not write. Arguments that overlap on the host overlap in
// the frame, so the function sees the aliasing that its caller set up.
#pragma once

#include <span>
#include <vector>

#include "heddle/loader.h"
#include "support/error.h"
#include "support/executable.h"

namespace heddle::loader {

class FrameLayout {
 public:
  /// Fails if the buffers do not fit.
  static Result<FrameLayout> create(const Executable& executable,
                                    std::span<const heddle_argument> arguments);

  /// How much of the frame is in use: a multiple of 4.
  uint32_t bytes() const { return bytes_; }

  void pack(uint8_t* frame) const;
  void unpack(const uint8_t* frame) const;

 private:
  /// Host bytes that one or more arguments cover.
  struct Piece {
    std::span<uint8_t> host;
    uint64_t offset = 0;
    bool is_written = false;
  };

  std::vector<uint64_t> slots_;
  std::vector<Piece> pieces_;
  uint32_t bytes_ = 0;
};

}  // namespace heddle::loader
