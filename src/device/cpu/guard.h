// Calls a kernel so that a fault in it, or a request to stop, comes back as a value.
//
// Faults arrive as signals, whose handlers belong to the whole process. Ours are installed for as
// long as any Guard lives, and pass whatever is no kernel's on to those that were there before.
#pragma once

#include <pthread.h>

#include <optional>

#include "device/cpu/program.h"

namespace heddle::device::cpu {

struct Trap {
  enum class Kind : uint8_t { kRead, kWrite, kBadAddress, kDivision, kUnreachable, kInterrupted };

  Kind kind = Kind::kInterrupted;
  uint64_t instruction = 0;
  /// For a read or a write.
  uint64_t address = 0;
};

/// One for each thread that runs kernels, made and destroyed on that thread.
class Guard {
 public:
  /// The handlers run on `signal_stack`, so that they work when the thread's own is full.
  explicit Guard(std::span<uint8_t> signal_stack);
  Guard(const Guard&) = delete;
  Guard& operator=(const Guard&) = delete;
  ~Guard();

  static std::optional<Trap> call(Kernel kernel, uint32_t lane, const uint64_t* slots);
  /// Stops the kernel that a thread with a Guard is in, if it is in one at that moment.
  static void interrupt(pthread_t thread);

  /// Between these two a kernel is in a function of the host's, which may hold locks. It has room
  /// on the stack, and an interrupt waits until it leaves.
  static void enter_host();
  static void leave_host();
  /// Ends the kernel, as an interrupt would.
  [[noreturn]] static void leave_kernel();
};

}  // namespace heddle::device::cpu
