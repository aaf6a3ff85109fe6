#include "device/cpu/pool.h"

#include <sched.h>
#include <xmmintrin.h>

#include <algorithm>
#include <chrono>
#include <system_error>

namespace heddle::device::cpu {
namespace {

constexpr size_t kSignalStackBytes = size_t{256} << 10;
/// How often `closing` is read, and an interrupt that came too early is sent again.
constexpr std::chrono::milliseconds kPatience{20};
/// Rounds to nearest, keeps subnormal numbers and traps on nothing, whatever the host has chosen.
constexpr unsigned kStandardFloats = 0x1f80;

}  // namespace

unsigned count_processors() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

Pool::~Pool() {
  {
    const std::lock_guard lock(mutex_);
    is_ending_ = true;
  }
  has_work_.notify_all();
  for (const Worker& worker : workers_) pthread_join(worker.thread, nullptr);
}

Status Pool::add_worker() {
  Worker made{this};
  made.stack = HEDDLE_TRY(Pages::create(kStackBytes));
  made.signal_stack = HEDDLE_TRY(Pages::create(kSignalStackBytes));
  Worker& worker = workers_.emplace_back(std::move(made));

  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstack(&attributes, worker.stack->bytes().data(), kStackBytes);
  const auto start = [](void* argument) -> void* {
    Worker& self = *static_cast<Worker*>(argument);
    self.pool->serve(self);
    return nullptr;
  };
  const int problem = pthread_create(&worker.thread, &attributes, start, &worker);
  pthread_attr_destroy(&attributes);
  if (problem == 0) return {};
  workers_.pop_back();
  return Error("cannot start a thread for the device: {}",
               std::generic_category().message(problem));
}

std::optional<Pool::Failure> Pool::take_lanes(const Worker& worker) {
  for (uint64_t next = next_lane_++; next < lanes_; next = next_lane_++) {
    const auto lane = static_cast<uint32_t>(next);
    console_->attach(lane);
    if (const std::optional<Trap> trap = Guard::call(kernel_, lane, slots_)) {
      const Pages& stack = *worker.stack;
      return Failure{*trap, lane, stack.is_near(trap->address) && trap->address < stack.address()};
    }
  }
  return std::nullopt;
}

void Pool::serve(Worker& worker) {
  const Guard guard(worker.signal_stack->bytes());
  _mm_setcsr(kStandardFloats);
  std::unique_lock lock(mutex_);
  while (true) {
    has_work_.wait(lock, [&] { return is_ending_ || next_lane_ < lanes_; });
    if (is_ending_) return;
    worker.is_busy = true;
    ++busy_;
    lock.unlock();
    const std::optional<Failure> failure = take_lanes(worker);
    lock.lock();
    worker.is_busy = false;
    --busy_;
    if (failure) next_lane_ = lanes_;
    if (!failure_) failure_ = failure;
    if (failure || busy_ == 0) has_news_.notify_one();
  }
}

Result<std::optional<Pool::Failure>> Pool::run(Kernel kernel, uint32_t lanes, const uint64_t* slots,
                                               Console& console, const std::atomic<bool>& closing) {
  while (workers_.size() < std::min(lanes, most_workers_)) {
    if (Status added = add_worker(); !added.ok()) {
      if (workers_.empty()) return added.take_error();
      break;
    }
  }
  std::unique_lock lock(mutex_);
  kernel_ = kernel;
  slots_ = slots;
  console_ = &console;
  lanes_ = lanes;
  next_lane_ = 0;
  failure_.reset();
  for (size_t i = 0; i < std::min<size_t>(lanes, workers_.size()); ++i) has_work_.notify_one();
  while (busy_ != 0 || next_lane_ < lanes_) {
    has_news_.wait_for(lock, kPatience);
    if (closing && !failure_) failure_ = Failure();
    if (!failure_) continue;
    next_lane_ = lanes_;
    for (const Worker& worker : workers_) {
      if (worker.is_busy) Guard::interrupt(worker.thread);
    }
  }
  return failure_;
}

}  // namespace heddle::device::cpu
