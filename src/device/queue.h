// A context's submissions, from the submit to the moment that their end is noticed.
//
// Jobs end in order, so waiting for one retires all before it. Until then the queue holds each
// job's stream and buffers, whatever handles the caller has freed.
#pragma once

#include <deque>

#include "device/backend.h"

namespace heddle::device {

struct Submission {
  Clock::time_point start;
  /// Empty until it is retired.
  std::optional<Outcome> outcome;
};

class Queue {
 public:
  explicit Queue(std::unique_ptr<Context> context) : context_(std::move(context)) {}

  /// First waits for the oldest submission if kMaxInFlight are unfinished.
  Result<std::shared_ptr<const Submission>> submit(Job job);
  /// Whether `submission` has its outcome by `deadline`.
  Result<bool> wait(const Submission& submission, Deadline deadline);
  /// Whether an unfinished submission runs `stream`. Does not wait.
  Result<bool> is_running(const Stream& stream);

 private:
  struct InFlight {
    Job job;
    std::shared_ptr<Submission> submission;
  };

  Result<bool> retire_oldest(Deadline deadline);

  std::deque<InFlight> in_flight_;
  /// Last, so that the device stops before the memory of unfinished jobs goes.
  std::unique_ptr<Context> context_;
};

}  // namespace heddle::device
