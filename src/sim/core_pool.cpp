#include "sim/core_pool.h"

#include <algorithm>
#include <bit>
#include <system_error>

namespace heddle::sim {
namespace {

using machine::Tile;

/// Enough for a different program on every core, in two images that take turns.
constexpr size_t kCachedPrograms = size_t{2} * CorePool::kCores;

bool share_memory(Tile a, Tile b) {
  for (int window = 0; window < machine::kCoreWindows; ++window) {
    const std::optional<Tile> owner = core_window_tile(a, window);
    if (owner && core_window_of(b, *owner)) return true;
  }
  return false;
}

Tile compute_tile(int number) {
  return {number % machine::kColumns, machine::kFirstComputeRow + number / machine::kColumns};
}

}  // namespace

CorePool::CorePool(Memories& memories, int threads) : memories_(memories), threads_(threads) {
  for (int i = 0; i < kCores; ++i) {
    for (int j = 0; j < kCores; ++j) {
      const Tile tile = compute_tile(i);
      const Tile other = compute_tile(j);
      if (core_rank(other) < core_rank(tile) && share_memory(tile, other)) {
        slots_[core_rank(tile)].after |= core_bit(other);
      }
    }
  }
}

CorePool::~CorePool() {
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  startable_.notify_all();
  for (std::thread& helper : helpers_) helper.join();
}

Core& CorePool::start(Tile tile, ByteSpan program, uint64_t cycle, Watching watching,
                      CoreWatch* watch) {
  MemoryWindows windows{};
  for (int window = 0; window < machine::kCoreWindows; ++window) {
    const std::optional<Tile> owner = core_window_tile(tile, window);
    if (owner) windows[window] = &memories_.of(*owner).open_to_core();
  }
  Slot& slot = slots_[core_rank(tile)];
  if (!slot.core) slot.core.emplace(windows, tile.column << 16 | tile.row);
  if (watch != nullptr) watch->begin(watching, program.size());
  slot.core->start(decode(program, watching), cycle, watch);
  slot.outcome = CoreRequest{};
  return *slot.core;
}

void CorePool::run(CoreSet cores, uint64_t until_cycle) {
  const int useful_threads = std::min(threads_, std::popcount(cores));
  if (useful_threads == 1) {
    for (; cores != 0; cores &= cores - 1) slots_[std::countr_zero(cores)].run(until_cycle);
    return;
  }

  while (static_cast<int>(helpers_.size()) + 1 < useful_threads) {
    try {
      helpers_.emplace_back([this] { help(); });
    } catch (const std::system_error&) {
      threads_ = static_cast<int>(helpers_.size()) + 1;  // The host allows no more.
      break;
    }
  }

  std::unique_lock lock(mutex_);
  unstarted_ = unfinished_ = cores;
  until_cycle_ = until_cycle;
  startable_.notify_all();
  while (unstarted_ != 0) {
    if (!run_one(lock)) startable_.wait(lock);
  }
  finished_.wait(lock, [&] { return unfinished_ == 0; });
}

void CorePool::Slot::run(uint64_t until_cycle) {
  // On a helper's thread, no caller could catch this.
  try {
    outcome = core->run(until_cycle);
  } catch (const std::bad_alloc&) {
    outcome = Error("out of memory");
  }
}

std::shared_ptr<const CoreProgram> CorePool::decode(ByteSpan program, Watching watching) {
  auto found = std::find_if(programs_.begin(), programs_.end(), [&](const CachedProgram& cached) {
    return cached.watching == watching && std::ranges::equal(program, cached.bytes);
  });
  if (found == programs_.end()) {
    if (programs_.size() == kCachedPrograms) programs_.pop_back();
    programs_.push_back({Bytes(program.begin(), program.end()), watching,
                         decode_program(program, Sharing::kShared, watching)});
    found = programs_.end() - 1;
  }
  std::rotate(programs_.begin(), found, found + 1);
  return programs_.front().decoded;
}

bool CorePool::run_one(std::unique_lock<std::mutex>& lock) {
  for (CoreSet candidates = unstarted_; candidates != 0; candidates &= candidates - 1) {
    const int rank = std::countr_zero(candidates);
    Slot& slot = slots_[rank];
    if ((slot.after & unfinished_) != 0) continue;

    const CoreSet bit = CoreSet{1} << rank;
    unstarted_ &= ~bit;
    lock.unlock();
    slot.run(until_cycle_);
    lock.lock();
    unfinished_ &= ~bit;
    if (unstarted_ != 0) startable_.notify_all();
    if (unfinished_ == 0) finished_.notify_one();
    return true;
  }
  return false;
}

void CorePool::help() {
  std::unique_lock lock(mutex_);
  while (!closing_) {
    if (!run_one(lock)) startable_.wait(lock);
  }
}

}  // namespace heddle::sim
