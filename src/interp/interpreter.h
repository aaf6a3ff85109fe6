// The reference meaning of High IR. It is plain on purpose: every optimization and every target is
// tested against it.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "ir/module.h"

namespace heddle::interp {

/// `memory` for a buffer parameter, `bits` for a number.
struct Argument {
  std::span<uint8_t> memory;
  uint64_t bits = 0;
};

struct Limits {
  /// Operations, over all workers.
  uint64_t max_steps = uint64_t{1} << 33;
  /// Calls and regions inside each other.
  unsigned max_depth = 2000;
  /// If set, the run stops once the flag is not zero.
  const volatile int* interrupt = nullptr;
  /// If set, takes the text of each `debug.print`.
  std::function<void(std::string_view)> print;
};

/// Runs a verified function or pipeline, and returns the bits of its results. An access outside a
/// buffer, a misaligned one, a division by zero and `func.unreachable` are errors with their place.
Result<std::vector<uint64_t>> run(const ir::Function& entry, std::span<const Argument> arguments,
                                  const Limits& limits = {});

}  // namespace heddle::interp
