// A core in its tile: its program memory and control bits, and the answers to its requests.
//
// A core runs ahead of the rest of the array, up to its next request or the end of the current
// epoch. The request is then answered in its proper cycle. At the end of an epoch all running cores
// are due at once, which is what lets threads share them.
#pragma once

#include "sim/context.h"
#include "sim/core_pool.h"
#include "sim/stream.h"

namespace heddle::sim {

/// The registers of a tile, by offset. An error reads on from a verb and the register's name.
class RegisterBus {
 public:
  virtual Result<uint32_t> read(uint32_t offset) = 0;
  virtual Status write(uint32_t offset, uint32_t value) = 0;

 protected:
  ~RegisterBus() = default;
};

class Processor;

/// The cores that have nothing to wait for.
class Runnable {
 public:
  explicit Runnable(CorePool& pool) : pool_(pool) {}

  CorePool& pool() { return pool_; }
  void add(Processor& processor) { processors_.push_back(&processor); }
  void remove(Processor& processor) { std::erase(processors_, &processor); }
  /// Runs them to the end of the epoch that `now` is in.
  void run_epoch(uint64_t now);

 private:
  CorePool& pool_;
  std::vector<Processor*> processors_;
};

class Processor final : public Actor, public StreamSink {
 public:
  /// `output` is the switch port that the core writes to.
  Processor(Context& context, Runnable& runnable, machine::Tile tile, RegisterBus& registers,
            StreamSink& output);

  /// Whole words. Programs cannot change under a running core.
  Status write_program(uint32_t offset, ByteSpan bytes);
  std::optional<uint32_t> read_program(uint32_t offset) const;

  /// Sets the two bits of CORE_CONTROL.
  Status set_control(bool enable, bool reset);
  void allow_register_access(bool allowed) { register_access_ = allowed; }
  bool running() const { return state_ == State::kRunning || state_ == State::kRequesting; }
  bool done() const { return state_ == State::kDone; }

  /// What the core is stuck at, if anything.
  std::optional<std::string> describe_wait() const;
  /// For a running core: where it is.
  std::string position() const;
  /// Its state for a debugger, if it has been started.
  std::optional<Wreck::Core> inspect() const;
  /// Reports the time since its last wait, and that of the open request.
  void account_for_time();
  /// The counts up to now, if the core was ever started.
  std::optional<TileStats> stats() const;

  void step() override;

 private:
  friend class Runnable;
  enum class State : uint8_t { kReady, kRunning, kRequesting, kDone, kDisabled };

  void stop(State state);
  /// Takes note of how the core's latest stretch ended.
  void end_stretch();
  /// Answers the open request, if that is possible now.
  Status answer(const CoreRequest& request);
  Status answer_lock(const CoreRequest& request);
  Status answer_register(const CoreRequest& request);
  void answer_stream(const CoreRequest& request);
  void grant(uint32_t word = 0, bool last = false);
  void resume();
  Result<Lock> find_lock(uint32_t number) const;
  bool is_waiting() const;
  void fail(const Error& error, Core::Fault fault);
  /// How long the open request has waited, not counting the time of configuration.
  uint64_t cycles_waited() const;

  size_t demand() override { return 0; }
  size_t consume(Burst burst) override;

  Context& context_;
  Runnable& runnable_;
  machine::Tile tile_;
  RegisterBus& registers_;
  StreamSink& output_;

  Bytes program_;
  std::vector<bool> program_written_;
  bool register_access_ = false;

  State state_ = State::kReady;
  /// Null until the core is started, and after it has stopped.
  Core* core_ = nullptr;
  CoreWatch* watch_ = nullptr;
  uint64_t running_since_ = 0;
  uint32_t last_address_ = 0;
  /// The counts of earlier starts, and all waiting.
  std::optional<TileStats> totals_;
};

}  // namespace heddle::sim
