#include "machine/array/configuration.h"

#include "machine/array/registers.h"

namespace heddle::machine {
namespace {

using enum RegisterRole;

constexpr bool below(int value, int limit) { return value >= 0 && value < limit; }

}  // namespace

void Configuration::set_lock(Tile tile, int lock, int value) {
  if (require(below(lock, resources(tile.kind()).locks), tile, "has no such lock") &&
      require(below(value, kMaxLockValue + 1), tile, "cannot hold such a value in a lock")) {
    writer_.write(register_address(tile, kLockValue, lock), value);
  }
}

size_t Configuration::write_memory(Tile tile, uint32_t offset, ByteSpan bytes) {
  const bool fits = offset % 4 == 0 && offset + bytes.size() <= resources(tile.kind()).memory_bytes;
  if (!bytes.empty() && require(fits, tile, "has no whole words of memory where data is to go")) {
    return writer_.block_write_bytes(register_address(tile, kDataMemory) + offset, bytes);
  }
  return 0;
}

size_t Configuration::write_descriptor(Tile tile, int number, const Descriptor& descriptor) {
  if (!require_descriptor(tile, number)) return 0;
  const Result<DescriptorWords> words = encode_descriptor(tile.kind(), descriptor);
  if (!words.ok()) {
    require(false, tile, fmt::format("descriptor {}: {}", number, words.error().message()));
    return 0;
  }
  return writer_.block_write(register_address(tile, kDescriptor, number),
                             std::span(*words).first(descriptor_word_count(tile.kind())));
}

size_t Configuration::bind_descriptor(Tile shim, int number, uint32_t argument, uint64_t offset) {
  if (!require_shim(shim) || !require_descriptor(shim, number)) return 0;
  return writer_.patch_address(register_address(shim, kDescriptor, number) + 4 * kShimAddressWord,
                               argument, offset);
}

void Configuration::reset_channel(Channel channel) { set_channel_reset(channel, true); }

void Configuration::release_channel(Channel channel) { set_channel_reset(channel, false); }

void Configuration::control_channel(Channel channel, const ChannelControl& control) {
  if (!require_channel(channel)) return;
  writer_.write(control_address(channel), control.encode(channel.tile.kind()));
}

size_t Configuration::start_task(Channel channel, const Task& task) {
  if (require_channel(channel) &&
      require(can_use_descriptor(channel, task.descriptor), channel.tile,
              "has a channel start at a descriptor that it cannot use") &&
      require(task.repeat >= 1 && task.repeat <= kMaxRepeatCount, channel.tile,
              "cannot repeat a task that many times")) {
    return writer_.write(queue_address(channel), task.encode());
  }
  return 0;
}

void Configuration::route_tokens(Tile shim) {
  if (!require_shim(shim)) return;
  constexpr Port kSource{PortKind::kControl, 0};
  enable_packet_master(shim, kFirmwarePort, kTokenArbiter, 1U << kTokenSelect, false);
  enable_packet_slave(shim, kSource);
  set_packet_slot(shim, kSource, 0,
                  {.id = kTokenPacketId, .arbiter = kTokenArbiter, .select = kTokenSelect});
}

void Configuration::address_tokens(Channel channel) {
  if (!require_shim(channel.tile) || !require_channel(channel)) return;
  writer_.mask_write(control_address(channel),
                     ChannelControl{.controller_id = kPacketIds - 1}.encode(TileKind::kShim),
                     ChannelControl{.controller_id = kTokenPacketId}.encode(TileKind::kShim));
}

void Configuration::wait_until_idle(Channel channel) {
  if (!require_channel(channel)) return;
  writer_.mask_poll(status_address(channel), ChannelStatus::busy_mask(), 0);
}

void Configuration::connect(Tile tile, Port slave, Port master) {
  if (!can_connect(tile.kind(), slave, master)) {
    require(false, tile, fmt::format("cannot connect {} to {}", slave.text(), master.text()));
    return;
  }
  const std::optional<int> from = require_port(tile, PortSide::kSlave, slave);
  const std::optional<int> to = require_port(tile, PortSide::kMaster, master);
  if (!from || !to) return;
  writer_.write(register_address(tile, kMasterConfig, *to),
                MasterConfig{.enabled = true, .slave = *from}.encode());
  writer_.write(register_address(tile, kSlaveConfig, *from), SlaveConfig{.enabled = true}.encode());
}

void Configuration::enable_packet_slave(Tile tile, Port slave) {
  if (const std::optional<int> index = require_port(tile, PortSide::kSlave, slave)) {
    writer_.write(register_address(tile, kSlaveConfig, *index),
                  SlaveConfig{.enabled = true, .packet = true}.encode());
  }
}

void Configuration::set_packet_slot(Tile tile, Port slave, int slot, const SlotConfig& config) {
  const std::optional<int> index = require_port(tile, PortSide::kSlave, slave);
  const bool valid = below(slot, kSlotsPerPort) && below(config.id, kPacketIds) &&
                     below(config.mask, kPacketIds) && below(config.arbiter, kArbiters) &&
                     below(config.select, kSelectsPerArbiter);
  if (index && require(valid, tile, "has no such packet slot, ID, arbiter or select value")) {
    writer_.write(register_address(tile, kSlaveSlot, *index * kSlotsPerPort + slot),
                  config.encode());
  }
}

void Configuration::enable_packet_master(Tile tile, Port master, int arbiter, uint32_t selects,
                                         bool drop_header) {
  const std::optional<int> index = require_port(tile, PortSide::kMaster, master);
  const bool valid = below(arbiter, kArbiters) && fits_unsigned(selects, kSelectsPerArbiter);
  if (!index || !require(valid, tile, "has no such arbiter or select value")) return;
  const MasterConfig config{.enabled = true,
                            .packet = true,
                            .arbiter = arbiter,
                            .selects = selects,
                            .drop_header = drop_header};
  writer_.write(register_address(tile, kMasterConfig, *index), config.encode());
}

void Configuration::select_shim_dma(Channel channel) {
  if (!require_shim(channel.tile) || !require_channel(channel)) return;
  const MaskedValue selection = shim_dma_selection(channel);
  writer_.mask_write(selection.address, selection.mask, selection.value);
}

void Configuration::reset_core(Tile tile) {
  if (!require_core(tile)) return;
  // One write does what aie-rt's disable and reset do in two, as in Loom.
  writer_.mask_write(register_address(tile, kCoreControl), kCoreEnable.mask() | kCoreReset.mask(),
                     kCoreReset.mask());
}

void Configuration::load_program(Tile tile, ByteSpan program) {
  if (require_core(tile) &&
      require(program.size() <= kTileProgramBytes, tile, "has too little program memory")) {
    writer_.block_write_bytes(register_address(tile, kProgramMemory), program);
  }
}

void Configuration::start_core(Tile tile) {
  if (!require_core(tile)) return;
  const uint32_t control = register_address(tile, kCoreControl);
  writer_.mask_write(control, kCoreReset.mask(), 0);
  writer_.mask_write(control, kCoreEnable.mask(), kCoreEnable.mask());
}

void Configuration::wait_for_core(Tile tile) {
  if (!require_core(tile)) return;
  writer_.mask_poll(register_address(tile, kCoreStatus), kCoreDone.mask(), kCoreDone.mask());
}

Result<Bytes> Configuration::finish() const {
  if (error_) return *error_;
  return writer_.bytes();
}

void Configuration::set_channel_reset(Channel channel, bool reset) {
  const TileKind kind = channel.tile.kind();
  if (require_channel(channel) &&
      require(kind != TileKind::kShim, channel.tile, "is a shim, whose channels have no reset")) {
    writer_.mask_write(control_address(channel), ChannelControl{.reset = true}.encode(kind),
                       ChannelControl{.reset = reset}.encode(kind));
  }
}

bool Configuration::require(bool condition, Tile tile, std::string_view problem) {
  const bool exists = tile.exists() && tile.column < columns_;
  if (exists && condition) return true;
  if (!error_) error_ = Error("tile {} {}", tile.text(), exists ? problem : "is not in the array");
  return false;
}

bool Configuration::require_channel(Channel channel) {
  return require(below(channel.number, resources(channel.tile.kind()).channels), channel.tile,
                 "has no such channel");
}

bool Configuration::require_descriptor(Tile tile, int number) {
  return require(below(number, resources(tile.kind()).descriptors), tile, "has no such descriptor");
}

bool Configuration::require_core(Tile tile) {
  return require(tile.kind() == TileKind::kCompute, tile, "has no core");
}

bool Configuration::require_shim(Tile tile) {
  return require(tile.kind() == TileKind::kShim, tile, "is not a shim");
}

std::optional<int> Configuration::require_port(Tile tile, PortSide side, Port port) {
  const std::optional<int> index = port_index(tile.kind(), side, port);
  return require(index.has_value(), tile, "has no such port") ? index : std::nullopt;
}

}  // namespace heddle::machine
