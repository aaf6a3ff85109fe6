#include "device/hosted.h"

#include <array>
#include <condition_variable>
#include <mutex>
#include <system_error>
#include <thread>

namespace heddle::device {
namespace {

class ThreadedContext final : public Context {
 public:
  explicit ThreadedContext(JobRunner runner)
      : runner_(std::move(runner)), thread_([this] { serve(); }) {}

  ~ThreadedContext() override {
    {
      const std::lock_guard lock(mutex_);
      closing_ = true;
    }
    changed_.notify_all();
    thread_.join();
  }

  Status submit(const Job& job) override {
    {
      const std::lock_guard lock(mutex_);
      slot(submitted_++).job = &job;
    }
    changed_.notify_all();
    return {};
  }

  Result<std::optional<Outcome>> retire(Deadline deadline) override {
    std::unique_lock lock(mutex_);
    if (!changed_.wait_until(lock, deadline, [&] { return finished_ > retired_; })) {
      return std::nullopt;
    }
    return std::move(slot(retired_++).outcome);
  }

 private:
  struct Slot {
    const Job* job = nullptr;
    Outcome outcome;
  };

  Slot& slot(uint64_t sequence) { return slots_[sequence % kMaxInFlight]; }

  void serve() {
    std::unique_lock lock(mutex_);
    while (true) {
      changed_.wait(lock, [&] { return closing_ || finished_ < submitted_; });
      if (closing_) return;
      Slot& current = slot(finished_);
      lock.unlock();
      current.outcome = run(*current.job);
      lock.lock();
      ++finished_;
      changed_.notify_all();
    }
  }

  Outcome run(const Job& job) try { return runner_(job, closing_); } catch (const std::bad_alloc&) {
    return {.status = Error("the device ran out of memory")};
  }

  JobRunner runner_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::atomic<bool> closing_ = false;
  std::array<Slot, kMaxInFlight> slots_;
  uint64_t submitted_ = 0;
  uint64_t finished_ = 0;
  uint64_t retired_ = 0;
  std::thread thread_;
};

}  // namespace

uint8_t* find_bytes(const Job& job, uint64_t address, size_t size) {
  for (const auto& buffer : job.buffers) {
    const std::span<uint8_t> bytes = buffer->bytes();
    const uint64_t offset = address - buffer->address();
    if (offset < bytes.size() && size <= bytes.size() - offset) return &bytes[offset];
  }
  return nullptr;
}

Result<std::unique_ptr<Context>> create_threaded_context(JobRunner runner) try {
  return std::make_unique<ThreadedContext>(std::move(runner));
} catch (const std::system_error& failure) {
  return Error("cannot start a thread for the device: {}", failure.what());
}

}  // namespace heddle::device
