// The locks of all tiles: counters that cores, DMA channels and the firmware take from and add to.
#pragma once

#include <array>

#include "machine/array/geometry.h"
#include "sim/observer.h"
#include "sim/scheduler.h"

namespace heddle::sim {

/// An error reads on from the name of whoever asked: "uses lock 3 of tile (0,2), which ...".
class Locks {
 public:
  explicit Locks(Scheduler& scheduler);

  void set(Lock lock, int value);
  Result<int> get(Lock lock) const;

  /// A `value` of -n needs at least n and takes n; any other needs exactly that and takes nothing.
  /// If the lock cannot be had, `waiter` is woken at its next change.
  Result<bool> acquire(Lock lock, int value, Actor* waiter);
  Status release(Lock lock, int value);

  /// Why an acquire has not succeeded.
  std::string describe_wait(Lock lock, int value) const;

 private:
  static constexpr int8_t kUnset = -1;

  struct Waiter {
    int lock;
    Actor* actor;

    friend bool operator==(Waiter, Waiter) = default;
  };
  struct TileLocks {
    std::array<int8_t, resources(machine::TileKind::kMemory).locks> values;
    std::vector<Waiter> waiters;
  };

  Scheduler& scheduler_;
  TileLocks tiles_[machine::kTileCount];
};

}  // namespace heddle::sim
