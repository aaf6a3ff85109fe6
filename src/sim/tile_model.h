// One tile: its parts, and the registers through which they are configured.
#pragma once

#include "machine/array/registers.h"
#include "sim/dma_channel.h"
#include "sim/processor.h"
#include "sim/stream_switch.h"

namespace heddle::sim {

/// Switches, channels and core start as after a reset; all else is garbage until it is written.
/// An error reads on from "it", the access: "it overflows the task queue".
class TileModel final : public RegisterBus {
 public:
  TileModel(Context& context, Runnable& runnable, machine::Tile tile);
  TileModel(const TileModel&) = delete;
  TileModel& operator=(const TileModel&) = delete;

  Result<uint32_t> read(uint32_t offset) override;
  Status write(uint32_t offset, uint32_t value) override;
  /// Writes the first of `words`, or as many as go into the same memory. Returns how many bytes.
  Result<size_t> write_some(uint32_t offset, ByteSpan words);

  machine::Tile tile() const { return tile_; }
  StreamSwitch& stream_switch() { return switch_; }
  std::span<DmaReceiver> receivers() { return receivers_; }
  std::vector<DmaChannel*> channels();
  DmaChannel& channel(machine::Direction direction, int number);
  /// Null unless this is a compute tile.
  Processor* processor() { return processor_ ? &*processor_ : nullptr; }
  /// Whether a channel is joined to its switch port. In a shim that takes the mux or demux.
  bool reaches_switch(machine::Channel channel) const;

 private:
  Status write_register(machine::RegisterInstance instance, uint32_t value);
  Status write_memory(machine::RegisterRole role, uint32_t offset, ByteSpan bytes);
  Result<uint32_t> read_memory(uint32_t offset);
  Result<uint32_t> request_lock(const machine::LockRequest& request);
  void attach_channels();
  void configure_merge(int arbiter);
  int descriptor_word(machine::RegisterInstance instance) const;
  void remember(uint32_t offset, uint32_t value);
  /// What was last written to a register that keeps it, or else its value after a reset.
  uint32_t setting(uint32_t address) const;

  Context& context_;
  machine::Tile tile_;
  StreamSwitch switch_;
  DescriptorTable descriptors_;
  std::vector<DmaReceiver> receivers_;
  std::vector<DmaSender> senders_;
  std::optional<Processor> processor_;

  struct Setting {
    uint32_t offset;
    uint32_t value;
  };
  /// A few dozen at most.
  std::vector<Setting> settings_;
};

}  // namespace heddle::sim
