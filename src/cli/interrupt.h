// Ctrl-C must end a command with exit status 1 and an explanation, not with a signal.
#pragma once

#include <cstdint>

namespace heddle::cli {

/// From now on, SIGINT and SIGTERM end the process with a message, unless a Stoppable exists.
void catch_interrupts();

/// The same for SIGSEGV and SIGBUS. A software Vulkan driver runs kernels in this process.
void catch_bad_accesses();

/// While one exists, those signals only set its flag, for a run that watches it and stops itself.
class Stoppable {
 public:
  /// The flag is also set after `milliseconds`, unless that is 0.
  explicit Stoppable(uint64_t milliseconds = 0);
  Stoppable(const Stoppable&) = delete;
  Stoppable& operator=(const Stoppable&) = delete;
  ~Stoppable();

  static const volatile int* flag();
  static bool has_timed_out();

 private:
  bool has_alarm_;
};

}  // namespace heddle::cli
