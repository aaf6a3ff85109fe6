#include "sim/processor.h"

#include "machine/array/listing.h"
#include "sim/timing.h"

namespace heddle::sim {
namespace {

using Kind = CoreRequest::Kind;

/// Where a core sees the registers of its tile.
constexpr uint32_t kRegisterWindow = 0x80000;

}  // namespace

void Runnable::run_epoch(uint64_t now) {
  const uint64_t end = align_up(now + 1, timing::kEpochCycles);
  const auto due = std::partition(processors_.begin(), processors_.end(),
                                  [&](Processor* entry) { return entry->core_->cycle() >= end; });
  CoreSet cores = 0;
  for (auto entry = due; entry != processors_.end(); ++entry) cores |= core_bit((*entry)->tile_);
  pool_.run(cores, end);
  for (auto entry = due; entry != processors_.end(); ++entry) (*entry)->end_stretch();
  std::erase_if(processors_,
                [](Processor* entry) { return entry->state_ != Processor::State::kRunning; });
}

Processor::Processor(Context& context, Runnable& runnable, machine::Tile tile,
                     RegisterBus& registers, StreamSink& output)
    : StreamSink(context.scheduler, timing::kCoreInputWords),
      context_(context),
      runnable_(runnable),
      tile_(tile),
      registers_(registers),
      output_(output) {}

Status Processor::write_program(uint32_t offset, ByteSpan bytes) {
  if (running()) return Error("changes the program of a running core");
  const size_t end = offset + bytes.size();
  program_.resize(std::max(program_.size(), end));
  program_written_.resize(program_.size() / 4);
  std::copy(bytes.begin(), bytes.end(), program_.begin() + offset);
  std::fill_n(program_written_.begin() + offset / 4, bytes.size() / 4, true);
  return {};
}

std::optional<uint32_t> Processor::read_program(uint32_t offset) const {
  if (offset >= program_.size() || !program_written_[offset / 4]) return std::nullopt;
  return load_bytes<uint32_t>(&program_[offset]);
}

Status Processor::set_control(bool enable, bool reset) {
  if (reset) {
    stop(State::kReady);
  } else if (!enable) {
    if (running()) stop(State::kDisabled);
  } else if (state_ == State::kDisabled || state_ == State::kDone) {
    return Error("lets a stopped core go on without a reset, which is not modelled");
  } else if (state_ == State::kReady) {
    const size_t words = std::find(program_written_.begin(), program_written_.end(), false) -
                         program_written_.begin();
    if (words == 0) return Error("starts a core whose program memory nothing has written");
    Observer* observer = context_.submission.observer;
    const Watching watching = observer != nullptr ? observer->watching() : Watching::kNothing;
    watch_ = watching != Watching::kNothing ? observer->watch_core(tile_) : nullptr;
    running_since_ = context_.scheduler.now();
    core_ = &runnable_.pool().start(tile_, ByteSpan(program_).first(4 * words), running_since_,
                                    watch_ != nullptr ? watching : Watching::kNothing, watch_);
    if (!totals_) totals_ = TileStats{tile_.column, tile_.row};
    resume();
  }
  return {};
}

std::optional<std::string> Processor::describe_wait() const {
  if (!is_waiting()) return std::nullopt;
  const CoreRequest& request = *runnable_.pool().outcome(tile_);
  if (request.kind == Kind::kAcquire) {
    return context_.locks.describe_wait(*find_lock(request.index), request.value);
  }
  return request.kind == Kind::kStreamRead ? "waits for a word from its stream"
                                           : "waits for room in its stream";
}

std::string Processor::position() const {
  return fmt::format("the core of tile {}, at {},", tile_.text(), core_->position());
}

std::optional<Wreck::Core> Processor::inspect() const {
  using enum Wreck::Core::State;
  if (done()) return Wreck::Core{tile_, kDone, last_address_};
  if (!running()) return std::nullopt;
  Wreck::Core core{tile_, kRunning, core_->address()};
  if (!is_waiting()) return core;
  const CoreRequest& request = *runnable_.pool().outcome(tile_);
  core.state = request.kind == Kind::kAcquire ? kWaitsForLock : kWaitsForStream;
  if (request.kind == Kind::kAcquire) core.awaited = *find_lock(request.index);
  return core;
}

void Processor::account_for_time() {
  if (core_ == nullptr) return;
  const uint64_t now = context_.scheduler.now();
  context_.add_span(
      {Span::Kind::kCoreRuns, {tile_}, running_since_, std::min(core_->cycle(), now)});
  running_since_ = now;
  const std::optional<Wreck::Core> core = inspect();
  if (core->state == Wreck::Core::State::kRunning) return;
  const bool is_lock = core->state == Wreck::Core::State::kWaitsForLock;
  context_.add_span({is_lock ? Span::Kind::kCoreWaitsForLock : Span::Kind::kCoreWaitsForStream,
                     {tile_},
                     core_->cycle(),
                     now,
                     core->awaited,
                     core->address});
  if (BundleCycles* cycles = watch_ != nullptr ? watch_->cycles_at(core->address) : nullptr) {
    cycles->waited += cycles_waited();
  }
}

std::optional<TileStats> Processor::stats() const {
  if (core_ == nullptr) return totals_;
  TileStats stats = *totals_;
  const uint64_t ahead = core_->cycle() - std::min(core_->cycle(), context_.scheduler.now());
  stats.busy_cycles += core_->busy_cycles() - std::min(core_->busy_cycles(), ahead);
  stats.stall_cycles += core_->conflict_cycles();
  if (state_ == State::kRequesting) stats.wait_cycles += cycles_waited();
  return stats;
}

void Processor::step() {
  if (state_ == State::kRunning) {
    runnable_.run_epoch(context_.scheduler.now());
    return;
  }
  if (state_ != State::kRequesting) return;
  const Result<CoreRequest>& outcome = runnable_.pool().outcome(tile_);
  if (!outcome.ok()) {
    fail(Error("tile {}: {}", tile_.text(), outcome.error().message()), core_->fault());
    return;
  }
  const Status status = answer(*outcome);
  if (status.ok()) return;
  const std::string& cause = status.error().message();
  fail(Error("{} {}", position(), cause), {{core_->address()}, "the core " + cause});
}

void Processor::stop(State state) {
  account_for_time();
  if (core_ != nullptr) last_address_ = core_->address();
  totals_ = stats();
  runnable_.remove(*this);
  context_.scheduler.interrupt(*this);
  core_ = nullptr;
  state_ = state;
}

void Processor::end_stretch() {
  // An error waits for its cycle like a request: the run may well have ended by then.
  const Result<CoreRequest>& outcome = runnable_.pool().outcome(tile_);
  if (!outcome.ok() || outcome->kind != Kind::kPaused) state_ = State::kRequesting;
  context_.memories.of(tile_).set_core_lead(state_ == State::kRunning ? core_->cycle() : 0);
  context_.scheduler.sleep_until(*this, core_->cycle());
}

Status Processor::answer(const CoreRequest& request) {
  switch (request.kind) {
    case Kind::kDone: stop(State::kDone); return {};
    case Kind::kAcquire:
    case Kind::kRelease: return answer_lock(request);
    case Kind::kStreamRead:
    case Kind::kStreamWrite: answer_stream(request); return {};
    case Kind::kTileRead:
    case Kind::kTileWrite: return answer_register(request);
    case Kind::kReturned: return Error("has left its program");
    case Kind::kPaused: break;
  }
  unreachable("a pause is no request");
}

Status Processor::answer_lock(const CoreRequest& request) {
  const Lock lock = HEDDLE_TRY(find_lock(request.index));
  if (request.kind == Kind::kRelease) {
    HEDDLE_TRY(context_.locks.release(lock, request.value));
  } else if (!HEDDLE_TRY(context_.locks.acquire(lock, request.value, this))) {
    return {};
  }
  if (watch_ != nullptr) {
    watch_->forget_ranges();
    const AddressRange spent =
        watch_->used_lock(request.index, request.value, request.kind == Kind::kAcquire);
    context_.memories.of(lock.tile).mark_unset(spent.begin % DataMemory::kBytes,
                                               spent.end - spent.begin);
  }
  grant();
  return {};
}

Status Processor::answer_register(const CoreRequest& request) {
  if (!register_access_) return Error("uses its tile's registers, but CORE_PROCESSOR_BUS is off");
  const uint32_t offset = request.index - kRegisterWindow;
  if (offset >= kRegisterWindow) return Error("finds no register at {:#x}", request.index);
  const auto refusal = [&](const char* verb, const Error& error) {
    return Error("{} {}: it {}", verb, machine::describe_address(array_address(tile_, offset)),
                 error.message());
  };
  if (request.kind == Kind::kTileRead) {
    const Result<uint32_t> word = registers_.read(offset);
    if (!word.ok()) return refusal("reads", word.error());
    grant(*word);
    return {};
  }
  const Status status = registers_.write(offset, request.value);
  if (!status.ok()) return refusal("writes", status.error());
  if (running()) grant();
  return {};
}

void Processor::answer_stream(const CoreRequest& request) {
  if (request.kind == Kind::kStreamRead) {
    drain();
  } else if (output_.room(*this) != 0) {
    const auto word = static_cast<uint32_t>(request.value);
    output_.take({{&word, 1}, request.last, context_.scheduler.now()});
    grant();
  }
  if (state_ == State::kRequesting && !request.blocking) {
    core_->refuse();
    resume();
  }
}

size_t Processor::consume(Burst burst) {
  if (state_ != State::kRequesting) return 0;
  const Result<CoreRequest>& outcome = runnable_.pool().outcome(tile_);
  const uint64_t now = context_.scheduler.now();
  if (!outcome.ok() || outcome->kind != Kind::kStreamRead || core_->cycle() > now) return 0;
  if (burst.cycle > now) {
    if (outcome->blocking) context_.scheduler.wake(*this, burst.cycle - now);
    return 0;
  }
  grant(burst.words[0], burst.first(1).last);
  return 1;
}

void Processor::grant(uint32_t word, bool last) {
  if ((context_.wants_spans || watch_ != nullptr) && is_waiting()) account_for_time();
  totals_->wait_cycles += cycles_waited();
  core_->grant(context_.scheduler.now(), word, last);
  resume();
}

void Processor::resume() {
  state_ = State::kRunning;
  runnable_.add(*this);
  context_.scheduler.sleep_until(*this, core_->cycle());
}

Result<Lock> Processor::find_lock(uint32_t number) const {
  constexpr uint32_t kLocks = resources(machine::TileKind::kCompute).locks;
  const uint32_t window = number / kLocks;
  const std::optional<machine::Tile> owner = window < machine::kCoreWindows
                                                 ? core_window_tile(tile_, static_cast<int>(window))
                                                 : std::nullopt;
  if (!owner) return Error("uses lock {}, which is out of its reach", number);
  return Lock{*owner, static_cast<int>(number % kLocks)};
}

bool Processor::is_waiting() const {
  return state_ == State::kRequesting && core_->cycle() < context_.scheduler.now() &&
         runnable_.pool().outcome(tile_).ok();
}

void Processor::fail(const Error& error, Core::Fault fault) {
  context_.wreck.core_fault = {tile_, fault.instruction, core_->position(), std::move(fault.cause),
                               fault.unset_address};
  context_.scheduler.fail(error);
}

uint64_t Processor::cycles_waited() const {
  const uint64_t now = context_.scheduler.now();
  const uint64_t since = std::max(core_->cycle(), context_.first_transfer.value_or(now));
  return now - std::min(now, since);
}

}  // namespace heddle::sim
