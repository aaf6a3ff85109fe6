// The least that a user of heddle/device.h does: has a shim's DMA copy one buffer to another.
#pragma once

#include "device/handles.h"
#include "support/bits.h"

namespace heddle::testing {

Result<OwnedDevice> open_device(const char* name, const heddle_device_options* options = nullptr);

class Copier {
 public:
  static constexpr size_t kBytes = 1000;

  /// With `routed` false the data has no way to go, and the stream never ends.
  static Result<Copier> create(heddle_device* device, heddle_context* context, bool routed = true);

  /// Writes bytes that depend on `seed` to the source, and flushes nothing.
  void fill(uint8_t seed);
  Status flush();
  Result<OwnedSubmission> submit();
  Status invalidate();
  bool has_copied() const;

  /// fill(), flush() and submit().
  Result<OwnedSubmission> start(uint8_t seed);
  /// Waits, invalidates, and fails unless the copy is right.
  Status finish(heddle_submission* submission);

  OwnedBuffer source;
  OwnedBuffer destination;
  OwnedStream stream;
};

}  // namespace heddle::testing
