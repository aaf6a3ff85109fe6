// A file of views, to draw again without the engine, with any worker and any number of them.
//
// Version 1. Numbers are little-endian and of 32 bits, unless a struct says otherwise.
//
//   "HEDDLCAP", version, view count, and the CRC-32 of everything after it
//   the palette
//   for each view: its size, its size when deflated, and the zlib stream of
//     Window, the CRC-32 of the screen after drawing, the screen before drawing,
//     then View's calls, columns, tables and bytes, each as a count and the elements
#pragma once

#include <string>

#include "render/view.h"
#include "support/error.h"

namespace heddle::doom {

/// The CRC-32 of the kScreenPixels at `screen`.
uint32_t hash_screen(const uint8_t* screen);

struct CapturedView {
  View view;
  Screen before;
  uint32_t hash_after = 0;
};

class CaptureWriter {
 public:
  explicit CaptureWriter(const Palette& palette);

  /// Fails once the capture would be too large to read back.
  Status add(const CapturedView& captured);
  /// The file, as far as it has been written.
  ByteSpan bytes() const { return bytes_; }

 private:
  Bytes bytes_;
};

class CaptureReader {
 public:
  /// Checks the header and the checksum. `name` is for messages.
  static Result<CaptureReader> open(Bytes bytes, const std::string& name);

  const Palette& palette() const { return palette_; }
  bool at_end() const { return next_view_ == view_count_; }
  /// The view is checked: its calls stay inside its window and its bytes.
  Result<CapturedView> next();

 private:
  CaptureReader() = default;

  Bytes bytes_;
  std::string name_;
  Palette palette_{};
  size_t position_ = 0;
  uint32_t view_count_ = 0;
  uint32_t next_view_ = 0;
};

}  // namespace heddle::doom
