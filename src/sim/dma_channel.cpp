#include "sim/dma_channel.h"

#include <utility>

#include "machine/array/stream_switch.h"
#include "sim/timing.h"

namespace heddle::sim {
namespace {

using machine::FinishOnTlast;
using machine::TileKind;

/// Memory is read at the start of a burst, so this bounds how early a word can be read.
constexpr size_t kMaxBurstWords = 1024;

bool has_padding(const machine::Descriptor& descriptor) {
  return std::any_of(descriptor.dimensions.begin(), descriptor.dimensions.end(),
                     [](const machine::Dimension& d) { return d.pad_before + d.pad_after != 0; });
}

/// A dimension that never wraps has no end to pad, and leaves none to those outside it.
bool pads_without_wrap(const machine::Descriptor& descriptor) {
  bool endless = false;
  for (const machine::Dimension& dimension : descriptor.dimensions) {
    if (endless && dimension.pad_before != 0) return true;
    endless |= dimension.wrap == 0;
    if (endless && dimension.pad_after != 0) return true;
  }
  return false;
}

}  // namespace

DescriptorTable::DescriptorTable(TileKind kind)
    : kind_(kind), entries_(resources(kind).descriptors) {}

void DescriptorTable::write(int descriptor, int word, uint32_t value) {
  entries_[descriptor].words[word] = value;
  entries_[descriptor].written |= 1U << word;
}

std::optional<uint32_t> DescriptorTable::read(int descriptor, int word) const {
  if ((entries_[descriptor].written >> word & 1) == 0) return std::nullopt;
  return entries_[descriptor].words[word];
}

std::optional<machine::Descriptor> DescriptorTable::peek(int descriptor) const {
  const Entry& entry = entries_[descriptor];
  if (entry.written != low_mask(descriptor_word_count(kind_))) return std::nullopt;
  return decode_descriptor(kind_, entry.words);
}

std::optional<machine::Descriptor> DescriptorTable::load(int descriptor) {
  const std::optional<machine::Descriptor> loaded = peek(descriptor);
  if (!loaded) return loaded;
  const uint32_t next = loaded->iteration.current + 1;
  set_current_iteration(kind_, entries_[descriptor].words,
                        next < loaded->iteration.wrap ? next : 0);
  return loaded;
}

DmaChannel::DmaChannel(Context& context, machine::Channel id, DescriptorTable& descriptors)
    : context_(context), id_(id), descriptors_(descriptors), memory_(context, id) {}

Status DmaChannel::set_control(const machine::ChannelControl& control) {
  if (control.compress) return Error("turns compression on, which is not modelled");
  control_ = control;
  if (control.reset) {
    state_ = State::kIdle;
    queue_.clear();
    clear();
    context_.scheduler.interrupt(*this);
  } else if (state_ != State::kIdle || !queue_.empty()) {
    context_.scheduler.wake(*this);
  }
  return {};
}

Status DmaChannel::push_task(const machine::Task& task) {
  if (control_.reset) return Error("queues a task in a channel that is held in reset");
  if (queue_.size() == machine::kTaskQueueDepth) {
    return Error("overflows the task queue, which holds {} tasks", machine::kTaskQueueDepth);
  }
  if (id_.tile.kind() == TileKind::kShim && !context_.first_transfer) {
    context_.first_transfer = context_.scheduler.now();
  }
  queue_.push_back(task);
  if (state_ == State::kIdle) start_task();
  return {};
}

machine::ChannelStatus DmaChannel::status() const {
  return {.running = state_ != State::kIdle,
          .waits_for_lock = state_ == State::kAcquiring,
          .waits_for_stream = state_ == State::kMoving,
          .queued_tasks = static_cast<int>(queue_.size()),
          .descriptor = number_};
}

std::string DmaChannel::position() const {
  return fmt::format("{}, in descriptor {},", id_.text(), number_);
}

std::optional<std::string> DmaChannel::describe_lock_wait() const {
  if (state_ != State::kAcquiring) return std::nullopt;
  const machine::LockUse use = *descriptor_.acquire;
  return context_.locks.describe_wait(*memory_.find_lock(use.lock), use.value);
}

Wreck::Channel DmaChannel::inspect() const {
  Wreck::Channel channel{id_};
  const auto lock_of = [&](machine::LockUse use) -> std::optional<Lock> {
    const Result<Lock> lock = memory_.find_lock(use.lock);
    return lock.ok() ? std::optional(*lock) : std::nullopt;
  };
  if (state_ == State::kAcquiring) channel.awaited = lock_of(*descriptor_.acquire);
  std::optional<int> number = number_;
  // A chain may be a circle, but no longer one than this.
  for (int left = resources(id_.tile.kind()).descriptors; left > 0 && number; --left) {
    if (!can_use_descriptor(id_, *number)) break;
    const std::optional<machine::Descriptor> link = descriptors_.peek(*number);
    if (!link) break;
    if (const auto lock = link->release ? lock_of(*link->release) : std::nullopt) {
      channel.releases.push_back(*lock);
    }
    number = link->next;
  }
  return channel;
}

void DmaChannel::account_for_time() {
  if (!context_.wants_spans || state_ == State::kIdle || state_ == State::kLoading) return;
  Span span{Span::Kind::kChannelTransfers, id_, since_, context_.scheduler.now()};
  if (state_ == State::kAcquiring) {
    span.kind = Span::Kind::kChannelWaitsForLock;
    const Result<Lock> lock = memory_.find_lock(descriptor_.acquire->lock);
    if (lock.ok()) span.lock = *lock;
  } else {
    span.detail = descriptor_.words - walk_.remaining();
  }
  context_.add_span(span);
  since_ = span.end;
}

void DmaChannel::step() {
  if (control_.paused) return;
  const Status status = advance();
  if (!status.ok()) fail(status.error());
}

void DmaChannel::finish_at(uint64_t cycle) {
  state_ = State::kFinishing;
  context_.scheduler.sleep_until(*this, cycle);
}

void DmaChannel::fail(const Error& error) {
  context_.scheduler.fail(Error("{} {}", position(), error.message()));
}

Status DmaChannel::advance() {
  if (state_ == State::kFinishing) return finish_descriptor();
  if (state_ == State::kLoading) {
    if (const std::optional<int> number = choose_descriptor()) HEDDLE_TRY(load_descriptor(*number));
  }
  if (state_ == State::kAcquiring) {
    const Lock lock = HEDDLE_TRY(memory_.find_lock(descriptor_.acquire->lock));
    if (HEDDLE_TRY(context_.locks.acquire(lock, descriptor_.acquire->value, this))) {
      account_for_time();
      state_ = State::kMoving;
    }
  }
  return state_ == State::kMoving ? move() : Status();
}

void DmaChannel::start_task() {
  task_ = queue_.front();
  queue_.erase(queue_.begin());
  number_ = task_.descriptor;
  state_ = State::kLoading;

  uint64_t cycles = timing::kTaskStartCycles;
  if (id_.tile.kind() == TileKind::kShim) {
    const timing::HostLatency host =
        id_.direction == machine::Direction::kMm2s ? timing::kHostRead : timing::kHostWrite;
    cycles += host.task + (has_run_ ? 0 : host.first_task);
  }
  has_run_ = true;
  context_.scheduler.sleep(*this, cycles);
}

Status DmaChannel::load_descriptor(int number) {
  number_ = number;
  if (!can_use_descriptor(id_, number)) return Error("has no access to that descriptor");
  const std::optional<machine::Descriptor> loaded = descriptors_.load(number);
  if (!loaded) return Error("finds words in it that nothing has written");
  if (!loaded->valid) return Error("finds that it is not marked valid");
  descriptor_ = *loaded;
  walk_ = AddressWalk(descriptor_);
  HEDDLE_TRY(begin_descriptor());
  since_ = context_.scheduler.now();
  state_ = descriptor_.acquire ? State::kAcquiring : State::kMoving;
  return {};
}

Status DmaChannel::finish_descriptor() {
  account_for_time();
  if (descriptor_.release) {
    const Lock lock = HEDDLE_TRY(memory_.find_lock(descriptor_.release->lock));
    HEDDLE_TRY(context_.locks.release(lock, descriptor_.release->value));
  }
  const bool chained = descriptor_.next && !control_.out_of_order;
  if (chained || --task_.repeat != 0) {
    number_ = chained ? *descriptor_.next : task_.descriptor;
    state_ = State::kLoading;
    context_.scheduler.sleep(*this, timing::kNextDescriptorCycles);
    return {};
  }
  tokens_ += task_.issue_token ? 1 : 0;
  state_ = State::kIdle;
  if (!queue_.empty()) start_task();
  return {};
}

void DmaSender::attach(StreamSink* sink) {
  sink_ = sink;
  if (state() == State::kMoving) context().scheduler.wake(*this);
}

Status DmaSender::begin_descriptor() {
  if (pads_without_wrap(descriptor())) return Error("pads a dimension that has no end");
  header_due_ = descriptor().packet.has_value();
  return {};
}

Status DmaSender::move() {
  Scheduler& scheduler = context().scheduler;
  const size_t header_words = header_due_ ? 1 : 0;
  const size_t due = header_words + walk().remaining();
  if (due == 0) {
    finish_at(scheduler.now());
    return {};
  }
  const size_t count = std::min({due, kMaxBurstWords, sink_ == nullptr ? 0 : sink_->room(*this)});
  if (count == 0) return {};

  uint32_t storage[kMaxBurstWords];
  const std::span words(storage, count);
  if (header_due_) {
    words[0] = packet_header(id().tile, *descriptor().packet, descriptor().out_of_order_id);
    header_due_ = false;
  }
  HEDDLE_TRY(memory().read(walk(), words.subspan(header_words), pad_value_, scheduler.now()));
  sink_->take({words, count == due && !descriptor().suppress_tlast, scheduler.now()});
  context().add_span({Span::Kind::kChannelSends, id(), scheduler.now(), scheduler.now() + count});
  if (count == due) {
    finish_at(scheduler.now() + count);
  } else {
    scheduler.sleep(*this, count);
  }
  return {};
}

DmaReceiver::DmaReceiver(Context& context, machine::Channel id, DescriptorTable& descriptors)
    : DmaChannel(context, id, descriptors), StreamSink(context.scheduler, timing::kDmaInputWords) {}

std::optional<int> DmaReceiver::choose_descriptor() {
  if (!control().out_of_order) return DmaChannel::choose_descriptor();
  if (!requested_) {
    wants_header_ = true;
    drain();
  }
  return std::exchange(requested_, std::nullopt);
}

Status DmaReceiver::begin_descriptor() {
  if (has_padding(descriptor())) return Error("has padding, which only a sending channel can add");
  words_written_ = 0;
  return {};
}

Status DmaReceiver::move() {
  if (walk().remaining() == 0) finish_at(context().scheduler.now());
  drain();
  return {};
}

void DmaReceiver::clear() {
  requested_.reset();
  wants_header_ = false;
  discard_words();
}

size_t DmaReceiver::demand() {
  return state() == State::kMoving && !control().paused ? walk().remaining() : 0;
}

size_t DmaReceiver::consume(Burst burst) {
  if (wants_header_) {
    wants_header_ = false;
    requested_ = machine::out_of_order_id_of_header(burst.words[0]);
    context().scheduler.wake(*this);
    return 1;
  }
  burst = burst.first(std::min(burst.size(), demand()));
  if (burst.size() == 0) return 0;

  const uint64_t start = std::max(burst.cycle, free_at_);
  free_at_ = start + burst.size();
  words_written_ += burst.size();
  const Status status = memory().write(walk(), burst.words, start);
  if (!status.ok()) fail(status.error());

  const bool ends_on_tlast = control().finish_on_tlast != FinishOnTlast::kDisabled;
  if (ends_on_tlast && !burst.last && walk().remaining() == 0) {
    fail(Error("is to finish on TLAST, but its {} words are full without one", words_written_));
  }
  if (walk().remaining() == 0 || (ends_on_tlast && burst.last)) finish_at(free_at_);
  return burst.size();
}

}  // namespace heddle::sim
