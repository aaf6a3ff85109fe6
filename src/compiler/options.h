// The choices for one compilation, and their names in the C API.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "support/error.h"

namespace heddle::compiler {

enum class Emit : uint8_t { kImage, kHigh, kLow, kAssembly, kReport };

struct Options {
  struct Config {
    std::string name;
    std::string value;
  };

  std::string target = "npu2";
  Emit emit = Emit::kImage;
  /// For printf's arguments on an NPU tile; 0 lets the compiler choose.
  uint32_t log_bytes = 0;
  bool optimize = true;
  /// Set by a target for a program that would not fit otherwise.
  bool shrinks = false;
  bool locations = false;
  /// For a program that recurses on an NPU tile; 0 for all the memory that is left.
  uint32_t stack_bytes = 0;
  /// Empty for the default.
  std::string entry;
  /// A later one overrides an earlier one.
  std::vector<Config> configs;

  bool time_passes = false;
  /// The passes and phases after which the IR goes to `log`.
  std::vector<std::string> print_after;
  std::function<void(std::string_view)> log;

  Status set(std::string_view name, std::string_view value);
};

}  // namespace heddle::compiler
