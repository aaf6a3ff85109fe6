// How words travel: in bursts, with the back-pressure of single words.
//
// A sender asks how many words the receiver has room for, and hands over at most that many. The
// room is the receiver's small FIFO, plus whatever it could pass on without a pause, which it
// learns by asking its own receivers. So a whole buffer crosses the array in one call where the way
// is free, and where it is not, each FIFO on the way fills to the depth that it has on silicon.
#pragma once

#include <algorithm>
#include <span>

#include "sim/scheduler.h"

namespace heddle::sim {

struct Burst {
  std::span<const uint32_t> words;
  /// Whether the final word carries TLAST. No other one does.
  bool last = false;
  /// When the first word arrives. The others follow, one in each cycle.
  uint64_t cycle = 0;

  size_t size() const { return words.size(); }
  Burst first(size_t count) const { return {words.first(count), last && count == size(), cycle}; }
  Burst after(size_t count) const { return {words.subspan(count), last, cycle + count}; }
};

/// Anything that receives a stream: a switch's slave port, a DMA channel or a core.
class StreamSink {
 public:
  /// How many words it can take now. If none, `sender` is woken when that changes.
  size_t room(Actor& sender) {
    sender_ = &sender;
    return size_ == 0 ? capacity_ + demand() : capacity_ - size_;
  }
  void take(Burst burst);

 protected:
  StreamSink(Scheduler& scheduler, uint32_t capacity)
      : scheduler_(scheduler), capacity_(capacity) {}
  ~StreamSink() = default;

  /// How many words `consume` is sure to use now.
  virtual size_t demand() = 0;
  /// Uses words from the front of `burst`, and returns how many.
  virtual size_t consume(Burst burst) = 0;

  /// Offers the words in the FIFO to `consume` again.
  void drain();
  bool holds_words() const { return size_ != 0; }
  uint32_t first_word() const { return words_[0]; }
  void discard_words() { remove(size_); }

 private:
  static constexpr uint32_t kMaxCapacity = 31;

  /// Returns what is left of `burst`.
  Burst consume_all(Burst burst);
  void remove(uint32_t count);

  Scheduler& scheduler_;
  Actor* sender_ = nullptr;
  uint32_t capacity_;
  uint32_t size_ = 0;
  /// A bit for each word with TLAST.
  uint32_t lasts_ = 0;
  /// When the newest word has arrived.
  uint64_t filled_at_ = 0;
  uint32_t words_[kMaxCapacity];
};

}  // namespace heddle::sim
