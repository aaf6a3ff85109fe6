#include "debug/session.h"

#include "support/log.h"

namespace heddle::debug {

Status Session::read_logs(ByteSpan logs) {
  for (const Executable::Log& log : atlas_.executable().logs) {
    HEDDLE_TRY(add_log(log, logs.first(log.bytes)));
    logs = logs.subspan(log.bytes);
  }
  if (failed_assertion_) return *failed_assertion_;
  return {};
}

Status Session::add_log(const Executable::Log& log, ByteSpan bytes) {
  const std::string core = atlas_.describe_core(tile_of(log.tile));
  Result<LogContent> content = read_log(bytes);
  if (!content.ok()) return content.take_error().note({}, "in " + core);
  printed_ += content->text;
  lost_prints_ += content->lost;
  if (content->failure && !failed_assertion_) {
    failed_assertion_ = std::move(*content->failure).note({}, "in " + core);
  }
  return {};
}

Error Session::explain(Error error) const {
  // A worker whose assertion fails leaves its outputs unset, and may mislead others.
  if (failed_assertion_) return *failed_assertion_;
  if (!wreck_) return error;
  return debug::explain({atlas_, guards_, *wreck_}).value_or(std::move(error));
}

sim::Watching Session::watching() const {
  if (choices_.profile) return sim::Watching::kCycles;
  return choices_.checks ? sim::Watching::kAccesses : sim::Watching::kNothing;
}

sim::CoreWatch* Session::watch_core(machine::Tile tile) {
  const Atlas::Worker* worker = atlas_.worker_at(tile);
  if (worker == nullptr) return nullptr;
  Guard& guard = guards_.try_emplace(tile, atlas_, *worker, choices_.checks).first->second;
  guard.restart();
  return &guard;
}

void Session::examine(sim::Wreck wreck, const MemoryReader& read_memory) {
  wreck_ = std::move(wreck);
  for (const Executable::Log& log : atlas_.executable().logs) {
    // A log that is unset or damaged is not the news.
    static_cast<void>(add_log(log, read_memory(tile_of(log.tile), log.offset, log.bytes)));
  }
}

}  // namespace heddle::debug
