// Time in the array. Nothing is simulated cycle by cycle here: each part works out when it can next
// do something, or waits until another part wakes it.
#pragma once

#include <queue>
#include <vector>

#include "support/error.h"

namespace heddle::sim {

/// A part of the array that acts on its own.
class Actor {
 public:
  /// Does what has become possible. It may be called when nothing has.
  virtual void step() = 0;

 protected:
  ~Actor() = default;

 private:
  friend class Scheduler;
  uint64_t asleep_until_ = 0;
  /// The cycle of a step that is already due, so that many wakes make one step.
  std::optional<uint64_t> due_;
};

class Scheduler {
 public:
  uint64_t now() const { return now_; }

  /// Has `actor` step after `delay` cycles, unless it is asleep then.
  void wake(Actor& actor, uint64_t delay = 0) {
    if (now_ + delay >= actor.asleep_until_) add_event(actor, now_ + delay);
  }

  /// Has `actor` step at `cycle` and not before. This replaces any earlier sleep.
  void sleep_until(Actor& actor, uint64_t cycle) {
    actor.asleep_until_ = std::max(cycle, now_);
    add_event(actor, actor.asleep_until_);
  }
  void sleep(Actor& actor, uint64_t cycles) { sleep_until(actor, now_ + cycles); }
  /// Ends a sleep without a step.
  void interrupt(Actor& actor) { actor.asleep_until_ = now_; }

  /// When something happens next. Never, if all parts wait for each other.
  std::optional<uint64_t> next_cycle() const {
    if (events_.empty()) return std::nullopt;
    return events_.top().cycle;
  }

  void run_next() {
    const Event event = events_.top();
    events_.pop();
    now_ = event.cycle;
    if (event.actor->due_ == now_) event.actor->due_.reset();
    if (now_ >= event.actor->asleep_until_) event.actor->step();
  }

  /// Ends the run after this step. The first error is the one that counts.
  void fail(Error error) {
    if (!error_) error_ = std::move(error);
  }
  const std::optional<Error>& error() const { return error_; }

 private:
  struct Event {
    uint64_t cycle;
    /// Events of one cycle happen in the order in which they were asked for.
    uint64_t sequence;
    Actor* actor;

    bool operator>(const Event& other) const {
      return cycle != other.cycle ? cycle > other.cycle : sequence > other.sequence;
    }
  };

  void add_event(Actor& actor, uint64_t cycle) {
    if (actor.due_ == cycle) return;
    actor.due_ = cycle;
    events_.push({cycle, sequence_++, &actor});
  }

  std::priority_queue<Event, std::vector<Event>, std::greater<>> events_;
  uint64_t now_ = 0;
  uint64_t sequence_ = 0;
  std::optional<Error> error_;
};

}  // namespace heddle::sim
