// One run of an image, as a debugger sees it. The simulator calls it while it runs; all else is for
// afterwards. On an NPU nothing calls it, and only the workers' logs say anything.
#pragma once

#include "debug/profile.h"
#include "debug/timeline.h"

namespace heddle::debug {

struct Choices {
  bool checks = false;
  bool profile = false;
  bool trace = false;
};

class Session final : public sim::Observer {
 public:
  Session(Atlas atlas, Choices choices) : atlas_(std::move(atlas)), choices_(choices) {}

  const Choices& choices() const { return choices_; }

  /// For a run that ended well: reads the logs that it brought to the host, and fails if an
  /// assertion did.
  Status read_logs(ByteSpan logs);
  /// For one that did not: the best account of the device's `error`.
  Error explain(Error error) const;

  /// By stage and then lane.
  const std::string& printed() const { return printed_; }
  /// Calls of printf that found their log full.
  uint64_t lost_prints() const { return lost_prints_; }
  std::vector<ProfileLine> profile() const { return profile_by_line(atlas_, guards_); }
  std::string trace() const { return timeline_.json(atlas_); }

  sim::Watching watching() const override;
  sim::CoreWatch* watch_core(machine::Tile tile) override;
  bool wants_spans() const override { return choices_.trace; }
  void add_span(const sim::Span& span) override { timeline_.add(span); }
  void examine(sim::Wreck wreck, const MemoryReader& read_memory) override;

 private:
  Status add_log(const Executable::Log& log, ByteSpan bytes);

  Atlas atlas_;
  Choices choices_;
  Guards guards_;
  Timeline timeline_;
  std::optional<sim::Wreck> wreck_;
  std::string printed_;
  uint64_t lost_prints_ = 0;
  std::optional<Error> failed_assertion_;
};

}  // namespace heddle::debug
