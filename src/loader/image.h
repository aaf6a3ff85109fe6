// An image of any target, as the loader holds it.
#pragma once

#include <optional>

#include "support/dispatch.h"

namespace heddle::loader {

struct Image {
  /// Accepts any bytes.
  static Result<Image> open(ByteSpan bytes);

  bool is_pipeline() const { return dispatch ? dispatch->is_pipeline : !executable.has_frame(); }
  const char* target() const { return dispatch ? dispatch->target.c_str() : "npu2"; }
  bool runs_on(std::string_view device_target) const;

  /// For a CPU or a GPU, only the entry, its parameters, its results and the plan's text.
  Executable executable;
  /// For a CPU or a GPU: the plan, and the file that the device loads.
  std::optional<DispatchPlan> dispatch;
  Bytes file;
};

}  // namespace heddle::loader
