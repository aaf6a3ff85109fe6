// Builds a transaction from what it means rather than from addresses and bits. Each step writes the
// registers that aie-rt's function of the same purpose writes, in its order.
//
// Nothing is promised about a tile at the start of a submission, so a design goes in this order:
// reset cores and channels; set locks; route; write descriptors; load programs and data; release
// and start the channels; start the cores; start the shims' tasks; wait for them.
#pragma once

#include "machine/array/stream_switch.h"
#include "machine/array/transaction.h"

namespace heddle::machine {

/// A step that the hardware cannot do writes nothing, and finish() reports the first such step.
class Configuration {
 public:
  explicit Configuration(int columns) : columns_(columns), writer_(columns) {}

  void set_lock(Tile tile, int lock, int value);
  /// Returns the offset in the stream of the first byte.
  size_t write_memory(Tile tile, uint32_t offset, ByteSpan bytes);

  /// Returns the offset in the stream of the descriptor's first word.
  size_t write_descriptor(Tile tile, int number, const Descriptor& descriptor);
  /// Has the firmware set a written descriptor's address to that of `argument`, plus `offset`.
  /// Returns the place in the stream of the 64 bits of `offset`.
  size_t bind_descriptor(Tile shim, int number, uint32_t argument, uint64_t offset);

  /// Stops a channel, empties its queue and holds it so. Not for shims.
  void reset_channel(Channel channel);
  void release_channel(Channel channel);
  /// Writes the whole control register, so it also releases a channel from reset.
  void control_channel(Channel channel, const ChannelControl& control);
  /// Returns the offset in the stream of the encoded task.
  size_t start_task(Channel channel, const Task& task);

  /// Opens the way of completion tokens from a shim to the firmware. It takes the shim's control
  /// slave, kFirmwarePort and kTokenArbiter.
  void route_tokens(Tile shim);
  /// Addresses a shim channel's tokens to that way.
  void address_tokens(Channel channel);
  /// Waits for a task that was started with `issue_token`.
  void wait_for_token(Channel channel) { writer_.wait_for_token(channel); }
  /// Polls until the channel has no task left.
  void wait_until_idle(Channel channel);

  /// A circuit. Several masters may copy one slave.
  void connect(Tile tile, Port slave, Port master);
  void enable_packet_slave(Tile tile, Port slave);
  void set_packet_slot(Tile tile, Port slave, int slot, const SlotConfig& config);
  /// `selects` has a bit for each select value that the port accepts from `arbiter`.
  void enable_packet_master(Tile tile, Port master, int arbiter, uint32_t selects,
                            bool drop_header);
  /// Sets a shim's mux or demux so that dma_port(channel) reaches the channel.
  void select_shim_dma(Channel channel);

  /// Disables a core and holds it in reset.
  void reset_core(Tile tile);
  /// Loads at address 0, where a core starts.
  void load_program(Tile tile, ByteSpan program);
  /// Takes a core out of reset, then enables it.
  void start_core(Tile tile);
  /// Polls until the core has run `done`.
  void wait_for_core(Tile tile);

  /// For operations that have no step here.
  TransactionWriter& writer() { return writer_; }

  Result<Bytes> finish() const;

 private:
  void set_channel_reset(Channel channel, bool reset);

  /// Whether `tile` is in the partition and `condition` holds. If not, notes the problem.
  bool require(bool condition, Tile tile, std::string_view problem);
  bool require_descriptor(Tile tile, int number);
  bool require_shim(Tile tile);
  bool require_channel(Channel channel);
  bool require_core(Tile tile);
  std::optional<int> require_port(Tile tile, PortSide side, Port port);

  int columns_;
  TransactionWriter writer_;
  std::optional<Error> error_;
};

}  // namespace heddle::machine
