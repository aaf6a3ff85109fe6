// The two functions of the C library that a kernel may call: `vprintf` and `__assert_fail`. Each
// lane's text is kept apart, so that the whole does not depend on the threads' timing.
#pragma once

#include <cstdarg>
#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "device/backend.h"

namespace heddle::device::cpu {

/// For one dispatch.
class Console {
 public:
  /// The lanes share this equally. What does not fit is lost.
  static constexpr size_t kMostBytes = size_t{64} << 20;

  explicit Console(uint32_t lanes) : lanes_(lanes) {}

  /// The address of the stand-in for a function, or 0.
  static uint64_t find_function(std::string_view name);

  /// What kernels on this thread say from now on is this lane's.
  void attach(uint32_t lane);
  /// Once no lane runs: adds the text, and makes the lowest lane's failure the status.
  void report(Outcome& outcome) const;

 private:
  struct Lane {
    std::string text;
    uint64_t lost = 0;
    std::optional<Error> failure;
  };

  static Lane& current_lane();
  static int print(const char* format, va_list arguments) noexcept;
  static void fail(const char* text, const char* file, unsigned line,
                   const char* function) noexcept;

  const uint32_t lanes_;
  std::mutex mutex_;
  std::map<uint32_t, Lane> speakers_;
};

}  // namespace heddle::device::cpu
