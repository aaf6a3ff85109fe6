// A DMA channel. It takes tasks from its queue and walks their chains of descriptors; for each it
// acquires a lock, moves words between memory and a stream, and releases a lock.
#pragma once

#include "sim/dma_memory.h"
#include "sim/stream.h"

namespace heddle::sim {

/// The descriptor registers of a tile, which all its channels share.
class DescriptorTable {
 public:
  explicit DescriptorTable(machine::TileKind kind);

  void write(int descriptor, int word, uint32_t value);
  std::optional<uint32_t> read(int descriptor, int word) const;
  /// Fails unless all of it is written.
  std::optional<machine::Descriptor> peek(int descriptor) const;
  /// Reads a descriptor for use, which steps its iteration. Fails unless all of it is written.
  std::optional<machine::Descriptor> load(int descriptor);

 private:
  struct Entry {
    machine::DescriptorWords words{};
    /// A bit for each word that has been written.
    uint32_t written = 0;
  };

  machine::TileKind kind_;
  std::vector<Entry> entries_;
};

class DmaChannel : public Actor {
 public:
  machine::Channel id() const { return id_; }

  Status set_control(const machine::ChannelControl& control);
  const machine::ChannelControl& control() const { return control_; }
  Status push_task(const machine::Task& task);
  machine::ChannelStatus status() const;

  bool has_token() const { return tokens_ != 0; }
  void take_token() { --tokens_; }

  /// "tile (0,1) S2MM0, in descriptor 3,".
  std::string position() const;
  /// The acquire that the channel is stuck at, if any.
  std::optional<std::string> describe_lock_wait() const;
  /// Its state for a debugger, without its sender.
  Wreck::Channel inspect() const;
  /// Reports the time since it began to wait for a lock, or to move words.
  void account_for_time();
  /// The words that the current descriptor has still to move.
  uint32_t remaining_words() const { return walk_.remaining(); }

  void step() final;

 protected:
  enum class State : uint8_t { kIdle, kLoading, kAcquiring, kMoving, kFinishing };

  DmaChannel(Context& context, machine::Channel id, DescriptorTable& descriptors);
  ~DmaChannel() = default;

  /// The descriptor to use next, unless it is too early to tell.
  virtual std::optional<int> choose_descriptor() { return number_; }
  /// Prepares for the descriptor that has been loaded, or refuses it.
  virtual Status begin_descriptor() = 0;
  /// Moves the words that can move now, and calls finish_at() after the last.
  virtual Status move() = 0;
  /// Forgets all that a reset forgets.
  virtual void clear() {}

  void finish_at(uint64_t cycle);
  /// Ends the run with an error that reads on from position().
  void fail(const Error& error);

  Context& context() { return context_; }
  DmaMemory& memory() { return memory_; }
  State state() const { return state_; }
  const machine::Descriptor& descriptor() const { return descriptor_; }
  AddressWalk& walk() { return walk_; }

 private:
  Status advance();
  void start_task();
  Status load_descriptor(int number);
  Status finish_descriptor();

  Context& context_;
  machine::Channel id_;
  DescriptorTable& descriptors_;
  DmaMemory memory_;
  machine::ChannelControl control_;
  std::vector<machine::Task> queue_;
  uint32_t tokens_ = 0;
  bool has_run_ = false;

  State state_ = State::kIdle;
  /// The running task; its `repeat` counts down.
  machine::Task task_;
  int number_ = 0;
  machine::Descriptor descriptor_;
  AddressWalk walk_;
  /// When it came to kAcquiring or kMoving.
  uint64_t since_ = 0;
};

/// Memory to stream.
class DmaSender final : public DmaChannel {
 public:
  DmaSender(Context& context, machine::Channel id, DescriptorTable& descriptors)
      : DmaChannel(context, id, descriptors) {}

  /// Wires the channel to its switch port, or to nothing.
  void attach(StreamSink* sink);
  void set_pad_value(uint32_t value) { pad_value_ = value; }

 private:
  Status begin_descriptor() override;
  Status move() override;

  StreamSink* sink_ = nullptr;
  uint32_t pad_value_ = 0;
  bool header_due_ = false;
};

/// Stream to memory.
class DmaReceiver final : public DmaChannel, public StreamSink {
 public:
  DmaReceiver(Context& context, machine::Channel id, DescriptorTable& descriptors);

  /// Whether words have arrived that the channel has not used.
  bool holds_data() const { return holds_words(); }
  uint32_t words_written() const { return words_written_; }

 private:
  std::optional<int> choose_descriptor() override;
  Status begin_descriptor() override;
  Status move() override;
  void clear() override;
  size_t demand() override;
  size_t consume(Burst burst) override;

  /// For an out-of-order channel: the descriptor that the packet's header named.
  std::optional<int> requested_;
  bool wants_header_ = false;
  uint32_t words_written_ = 0;
  /// When the last word that was taken will have been written.
  uint64_t free_at_ = 0;
};

}  // namespace heddle::sim
