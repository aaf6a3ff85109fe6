#include "sim/stream.h"

#include <bit>

#include "sim/timing.h"

namespace heddle::sim {

void StreamSink::take(Burst burst) {
  if (size_ == 0) burst = consume_all(burst);
  if (burst.size() == 0) return;
  if (size_ + burst.size() > capacity_) unreachable("a stream's sender ignored its room");
  std::copy(burst.words.begin(), burst.words.end(), words_ + size_);
  size_ += burst.size();
  lasts_ |= uint32_t{burst.last} << (size_ - 1);
  filled_at_ = std::max(filled_at_, burst.cycle) + burst.size();
}

void StreamSink::drain() {
  // Words may come back along a route that loops; they wait for the next call.
  for (uint32_t left = size_; left != 0;) {
    const uint32_t to_last = std::countr_zero(lasts_) + 1;
    const uint32_t count = std::min(left, to_last);
    const uint64_t cycle = std::max(scheduler_.now(), filled_at_ - size_);
    const size_t unused = consume_all({{words_, count}, count == to_last, cycle}).size();
    remove(count - unused);
    left = unused == 0 ? left - count : 0;
  }
}

Burst StreamSink::consume_all(Burst burst) {
  while (burst.size() != 0) {
    const size_t used = consume(burst);
    if (used == 0) break;
    burst = burst.after(used);
  }
  return burst;
}

void StreamSink::remove(uint32_t count) {
  if (count == 0) return;
  if (size_ == capacity_) scheduler_.wake(*sender_, timing::kBackPressureCycles);
  std::copy(words_ + count, words_ + size_, words_);
  size_ -= count;
  lasts_ >>= count;
}

}  // namespace heddle::sim
