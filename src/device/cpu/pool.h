// The threads that run the lanes of a dispatch: one for each processor that this process may use,
// started when first needed. Each takes the next lane that no other has.
#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>

#include "device/cpu/console.h"
#include "device/cpu/guard.h"

namespace heddle::device::cpu {

/// How many processors this process may use.
unsigned count_processors();

class Pool {
 public:
  static constexpr size_t kStackBytes = size_t{64} << 20;

  struct Failure {
    Trap trap;
    uint32_t lane = 0;
    bool is_stack_overflow = false;
  };

  Pool() = default;
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool();

  /// Returns when every lane has. A failure in one stops the rest, and so does `closing`.
  Result<std::optional<Failure>> run(Kernel kernel, uint32_t lanes, const uint64_t* slots,
                                     Console& console, const std::atomic<bool>& closing);

 private:
  struct Worker {
    Pool* pool = nullptr;
    std::unique_ptr<Pages> stack;
    std::unique_ptr<Pages> signal_stack;
    pthread_t thread{};
    /// It is taking lanes, so it may be interrupted.
    bool is_busy = false;
  };

  Status add_worker();
  void serve(Worker& worker);
  std::optional<Failure> take_lanes(const Worker& worker);

  const unsigned most_workers_ = count_processors();
  std::deque<Worker> workers_;

  std::mutex mutex_;
  std::condition_variable has_work_;
  std::condition_variable has_news_;
  bool is_ending_ = false;
  size_t busy_ = 0;

  // The dispatch.
  Kernel kernel_ = nullptr;
  const uint64_t* slots_ = nullptr;
  Console* console_ = nullptr;
  uint32_t lanes_ = 0;
  std::atomic<uint64_t> next_lane_ = 0;
  std::optional<Failure> failure_;
};

}  // namespace heddle::device::cpu
