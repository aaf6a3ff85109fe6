#include "sim/locks.h"

#include <algorithm>

#include "sim/timing.h"

namespace heddle::sim {

std::string Lock::text() const { return fmt::format("lock {} of tile {}", number, tile.text()); }

Locks::Locks(Scheduler& scheduler) : scheduler_(scheduler) {
  for (TileLocks& tile : tiles_) tile.values.fill(kUnset);
}

void Locks::set(Lock lock, int value) {
  TileLocks& tile = tiles_[lock.tile.index()];
  tile.values[lock.number] = static_cast<int8_t>(value);
  const auto concerned = [&](Waiter waiter) { return waiter.lock == lock.number; };
  for (const Waiter waiter : tile.waiters) {
    if (concerned(waiter)) scheduler_.wake(*waiter.actor, timing::kLockCycles);
  }
  std::erase_if(tile.waiters, concerned);
}

Result<int> Locks::get(Lock lock) const {
  const int8_t value = tiles_[lock.tile.index()].values[lock.number];
  if (value == kUnset) return Error("uses {}, which nothing has set", lock.text());
  return value;
}

Result<bool> Locks::acquire(Lock lock, int value, Actor* waiter) {
  const int current = HEDDLE_TRY(get(lock));
  if (value < -machine::kMaxLockValue - 1 || value > machine::kMaxLockValue) {
    return Error("acquires {} with {}, which is no lock value", lock.text(), value);
  }
  if (value == current) return true;
  if (value < 0 && current >= -value) {
    set(lock, current + value);
    return true;
  }
  std::vector<Waiter>& waiters = tiles_[lock.tile.index()].waiters;
  const Waiter entry{lock.number, waiter};
  if (waiter != nullptr && std::find(waiters.begin(), waiters.end(), entry) == waiters.end()) {
    waiters.push_back(entry);
  }
  return false;
}

Status Locks::release(Lock lock, int value) {
  const int current = HEDDLE_TRY(get(lock));
  const int64_t sum = int64_t{current} + value;
  if (sum < 0 || sum > machine::kMaxLockValue) {
    return Error("makes {} {} by adding {} to {}; a lock goes from 0 to {}", lock.text(),
                 sum < 0 ? "underflow" : "overflow", value, current, machine::kMaxLockValue);
  }
  set(lock, static_cast<int>(sum));
  return {};
}

std::string Locks::describe_wait(Lock lock, int value) const {
  return fmt::format("waits for {} to be {} {}; it is {}", lock.text(),
                     value < 0 ? "at least" : "exactly", std::abs(value), *get(lock));
}

}  // namespace heddle::sim
