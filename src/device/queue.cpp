#include "device/queue.h"

#include <algorithm>

namespace heddle::device {

Result<std::shared_ptr<const Submission>> Queue::submit(Job job) {
  while (in_flight_.size() == kMaxInFlight) HEDDLE_TRY(retire_oldest(kForever));

  // Recorded first: once the device has the job, nothing may fail.
  const auto submission = std::make_shared<Submission>(Submission{.start = Clock::now()});
  in_flight_.push_back({std::move(job), submission});
  Status status;
  try {
    status = context_->submit(in_flight_.back().job);
  } catch (const std::bad_alloc&) {
    status = Error("out of memory");
  }
  if (status.ok()) return submission;
  in_flight_.pop_back();
  return status.take_error();
}

Result<bool> Queue::wait(const Submission& submission, Deadline deadline) {
  while (!submission.outcome) {
    if (!HEDDLE_TRY(retire_oldest(deadline))) return false;
  }
  return true;
}

Result<bool> Queue::is_running(const Stream& stream) {
  const auto runs_stream = [&](const InFlight& entry) { return entry.job.stream.get() == &stream; };
  while (std::any_of(in_flight_.begin(), in_flight_.end(), runs_stream)) {
    if (!HEDDLE_TRY(retire_oldest(kNoWait))) return true;
  }
  return false;
}

Result<bool> Queue::retire_oldest(Deadline deadline) {
  std::optional<Outcome> outcome = HEDDLE_TRY(context_->retire(deadline));
  if (!outcome) return false;

  const auto& [job, submission] = in_flight_.front();
  outcome->stats.wall_nanoseconds =
      std::chrono::nanoseconds(Clock::now() - submission->start).count();
  outcome->stats.stream_bytes = job.stream->size();
  outcome->stats.tile_count = outcome->tiles.size();
  submission->outcome = std::move(outcome);
  in_flight_.pop_front();
  return true;
}

}  // namespace heddle::device
