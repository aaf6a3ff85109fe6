// A kernel bound to its arguments: the checks and the order of events that every device shares.
#pragma once

#include <memory>

#include "debug/session.h"
#include "device/handles.h"
#include "heddle/debug.h"
#include "heddle/loader.h"
#include "loader/image.h"

namespace heddle::loader {

/// An image admitted to a device.
struct Kernel {
  static Result<std::shared_ptr<Kernel>> load(heddle_device* device,
                                              std::shared_ptr<const Image> image);

  std::shared_ptr<const Image> image;
  heddle_device* device = nullptr;
  OwnedContext context;
  bool is_simulated = false;
};

class Invocation {
 public:
  static Result<std::unique_ptr<Invocation>> create(std::shared_ptr<Kernel> kernel,
                                                    std::span<const heddle_argument> arguments);

  explicit Invocation(std::shared_ptr<Kernel> kernel) : kernel_(std::move(kernel)) {}
  virtual ~Invocation() = default;

  Status bind(std::span<const heddle_argument> arguments);
  Status submit();
  Status wait(uint64_t timeout_milliseconds);
  bool is_finished() { return !in_flight_ || heddle_submission_finished(submission_.get()); }

  uint64_t result(size_t index) const { return index < results_.size() ? results_[index] : 0; }
  virtual uint64_t bytes_moved(bool is_output) const = 0;
  const heddle_submission* submission() const { return submission_.get(); }

  /// By the last submission, once it has ended.
  virtual heddle_printed printed() const;

  /// For later submissions.
  Status choose(debug::Choices choices);
  /// That of the last submission, once it has ended; null if the device has none.
  const debug::Session* session() const { return in_flight_ ? nullptr : session_.get(); }

 protected:
  const Executable& executable() const { return kernel_->image->executable; }
  /// From eight bytes for each.
  void read_results(const uint8_t* slots);

  std::shared_ptr<Kernel> kernel_;
  OwnedStream stream_;
  debug::Choices debugging_;
  /// `prepare` may set it.
  std::shared_ptr<debug::Session> session_;
  std::vector<heddle_argument> arguments_;

 private:
  /// Makes the stream, and whatever else lies on the device.
  virtual Status allocate() = 0;
  /// Sees arguments that are about to be bound, and may refuse them.
  virtual Status accept(std::span<const heddle_argument> arguments) = 0;
  /// Readies the stream and the memory for a submission, and gives the buffers that it uses.
  virtual Result<std::vector<heddle_buffer*>> prepare() = 0;
  /// After a submission that succeeded.
  virtual Status collect() = 0;

  OwnedSubmission submission_;
  std::vector<uint64_t> results_;
  /// How the last submission ended.
  Status outcome_;
  bool in_flight_ = false;
};

}  // namespace heddle::loader

struct heddle_invocation {
  std::unique_ptr<heddle::loader::Invocation> invocation;

  // What debug.h last handed out.
  std::string trace;
  std::vector<heddle::debug::ProfileLine> profile;
  std::vector<heddle_profile_line> profile_lines;
};
