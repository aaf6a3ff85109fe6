// The cores of the array, their decoded programs, and the threads that run them. All outlive a run.
//
// Cores share memories with their neighbours, so two that run at once could race, and the outcome
// would depend on the host. The pool therefore fixes one order of all tiles, and starts a core only
// when each earlier one that shares a memory with it has ended. Any number of threads then computes
// what one thread does.
#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

#include "sim/core/core.h"
#include "sim/memories.h"

namespace heddle::sim {

/// A set of compute tiles: see core_bit().
using CoreSet = uint32_t;

/// A compute tile's place in the pool's order. Tiles that are close in it share no memory.
constexpr int core_rank(machine::Tile tile) {
  const int in_row = tile.column % 2 * (machine::kColumns / 2) + tile.column / 2;
  return (tile.row - machine::kFirstComputeRow) * machine::kColumns + in_row;
}
constexpr CoreSet core_bit(machine::Tile tile) { return CoreSet{1} << core_rank(tile); }

class CorePool {
 public:
  static constexpr int kCores = machine::kColumns * machine::kComputeRows;

  /// `threads` counts the caller's.
  CorePool(Memories& memories, int threads);
  ~CorePool();

  /// Takes the core of `tile` out of reset, with `program` in its program memory.
  Core& start(machine::Tile tile, ByteSpan program, uint64_t cycle, Watching watching,
              CoreWatch* watch);

  /// Runs each of `cores` until it makes a request, fails or reaches `until_cycle`.
  void run(CoreSet cores, uint64_t until_cycle);
  /// How the last run of a core ended.
  const Result<CoreRequest>& outcome(machine::Tile tile) const {
    return slots_[core_rank(tile)].outcome;
  }

 private:
  struct Slot {
    std::optional<Core> core;
    Result<CoreRequest> outcome = CoreRequest{};
    /// The earlier cores that share a memory with this one.
    CoreSet after = 0;

    void run(uint64_t until_cycle);
  };
  struct CachedProgram {
    Bytes bytes;
    Watching watching;
    std::shared_ptr<const CoreProgram> decoded;
  };

  std::shared_ptr<const CoreProgram> decode(ByteSpan program, Watching watching);
  /// Runs one core that may start now, with `lock` released meanwhile. False if there is none.
  bool run_one(std::unique_lock<std::mutex>& lock);
  void help();

  Memories& memories_;
  Slot slots_[kCores];
  /// The most recently used first.
  std::vector<CachedProgram> programs_;

  int threads_;
  std::vector<std::thread> helpers_;
  std::mutex mutex_;
  std::condition_variable startable_;
  std::condition_variable finished_;
  CoreSet unstarted_ = 0;
  CoreSet unfinished_ = 0;
  uint64_t until_cycle_ = 0;
  bool closing_ = false;
};

}  // namespace heddle::sim
