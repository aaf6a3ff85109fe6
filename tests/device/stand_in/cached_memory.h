// Memory as an NPU that does not snoop the host's caches finds it, at its least forgiving: the
// cache holds every line, and writes one back or drops it only when told to.
#pragma once

#include "support/bits.h"

namespace heddle::stand_in {

class CachedMemory {
 public:
  /// `host` is what the processor sees. The kernel has just cleared it, so every line starts dirty.
  explicit CachedMemory(std::span<uint8_t> host);

  /// What the NPU sees.
  std::span<uint8_t> device() { return device_; }

  /// Whether flush() would write anything back.
  bool is_dirty(uint64_t offset, uint64_t size) const;
  /// CLFLUSH: writes the range's dirty lines back, whole, and reads the others anew.
  void flush(uint64_t offset, uint64_t size);

 private:
  bool is_line_dirty(uint64_t start) const;

  std::span<uint8_t> host_;
  Bytes device_;
  /// The host's view at the last flush. A line is dirty if it differs, so a write that changes
  /// nothing goes unnoticed.
  Bytes clean_;
};

}  // namespace heddle::stand_in
