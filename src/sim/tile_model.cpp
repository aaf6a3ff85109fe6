#include "sim/tile_model.h"

namespace heddle::sim {
namespace {

using machine::Channel;
using machine::Direction;
using machine::PortKind;
using machine::RegisterInstance;
using machine::RegisterRole;
using machine::TileKind;
using enum RegisterRole;

Error no_register() { return Error("names no register that is known or modelled"); }
Error not_modelled() { return Error("uses a register that is not modelled"); }

Result<uint32_t> unless_unset(std::optional<uint32_t> word) {
  if (!word) return Error("reads a word that nothing has written");
  return *word;
}

}  // namespace

TileModel::TileModel(Context& context, Runnable& runnable, machine::Tile tile)
    : context_(context), tile_(tile), switch_(context.scheduler, tile), descriptors_(tile.kind()) {
  const int channels = resources(tile.kind()).channels;
  receivers_.reserve(channels);
  senders_.reserve(channels);
  for (int i = 0; i < channels; ++i) {
    receivers_.emplace_back(context, Channel{tile, Direction::kS2mm, i}, descriptors_);
    senders_.emplace_back(context, Channel{tile, Direction::kMm2s, i}, descriptors_);
  }
  attach_channels();

  constexpr machine::Port kFifo{PortKind::kFifo, 0};
  constexpr machine::Port kCore{PortKind::kCore, 0};
  if (tile.kind() != TileKind::kMemory) switch_.attach(kFifo, &switch_.slave(kFifo));
  if (tile.kind() == TileKind::kCompute) {
    processor_.emplace(context, runnable, tile, *this, switch_.slave(kCore));
    switch_.attach(kCore, &*processor_);
  }
}

Result<uint32_t> TileModel::read(uint32_t offset) {
  if (const auto request = machine::LockRequest::at_offset(tile_.kind(), offset)) {
    return request_lock(*request);
  }
  const std::optional<RegisterInstance> instance = find_tile_register(tile_.kind(), offset);
  if (!instance) return no_register();
  const auto index = static_cast<int>(instance->index);
  const uint64_t now = context_.scheduler.now();
  switch (instance->info->role) {
    case kDataMemory: return read_memory(offset);
    case kProgramMemory:
      return unless_unset(processor_->read_program(offset - instance->info->offset));
    case kDescriptor: return unless_unset(descriptors_.read(index, descriptor_word(*instance)));
    case kLockValue: return HEDDLE_TRY(context_.locks.get({tile_, index}));
    case kS2mmStatus: return receivers_[index].status().encode();
    case kMm2sStatus: return senders_[index].status().encode();
    case kS2mmWriteCount: return receivers_[index].words_written() & instance->info->mask();
    case kCoreControl:
      return processor_->done() ? 0 : setting(offset);  // `done` disables the core.
    case kCoreStatus:
      if (processor_->done()) return machine::kCoreDone.mask();
      return setting(register_address(tile_, kCoreControl));
    case kTimerLow: return static_cast<uint32_t>(now);
    case kTimerHigh: return static_cast<uint32_t>(now >> 32);
    case kS2mmCountFifo:
    case kCorePc:
    case kCoreState:
    case kPerformanceCounter: return not_modelled();
    default: return setting(offset);
  }
}

Status TileModel::write(uint32_t offset, uint32_t value) {
  HEDDLE_TRY(write_some(offset, {reinterpret_cast<const uint8_t*>(&value), sizeof value}));
  return {};
}

Result<size_t> TileModel::write_some(uint32_t offset, ByteSpan words) {
  const std::optional<RegisterInstance> instance = find_tile_register(tile_.kind(), offset);
  if (!instance) return no_register();
  const machine::TileRegister& info = *instance->info;
  if (info.role == kDataMemory || info.role == kProgramMemory) {
    const size_t size = std::min<size_t>(words.size(), size_t{4} * (info.count - instance->index));
    HEDDLE_TRY(write_memory(info.role, offset - info.offset, words.first(size)));
    return size;
  }
  HEDDLE_TRY(write_register(*instance, load_bytes<uint32_t>(words.data()) & info.mask()));
  return sizeof(uint32_t);
}

std::vector<DmaChannel*> TileModel::channels() {
  std::vector<DmaChannel*> all;
  for (DmaReceiver& receiver : receivers_) all.push_back(&receiver);
  for (DmaSender& sender : senders_) all.push_back(&sender);
  return all;
}

DmaChannel& TileModel::channel(Direction direction, int number) {
  if (direction == Direction::kS2mm) return receivers_[number];
  return senders_[number];
}

bool TileModel::reaches_switch(Channel channel) const {
  if (tile_.kind() != TileKind::kShim) return true;
  const machine::MaskedValue selection = shim_dma_selection(channel);
  return (setting(selection.address) & selection.mask) == selection.value;
}

Status TileModel::write_register(RegisterInstance instance, uint32_t value) {
  const machine::TileRegister& info = *instance.info;
  const auto index = static_cast<int>(instance.index);
  const TileKind kind = tile_.kind();

  // First the registers that do not simply read back what was written.
  switch (info.role) {
    case kDescriptor: descriptors_.write(index, descriptor_word(instance), value); return {};
    case kLockValue: context_.locks.set({tile_, index}, static_cast<int>(value)); return {};
    case kS2mmQueue: return receivers_[index].push_task(machine::Task::decode(value));
    case kMm2sQueue: return senders_[index].push_task(machine::Task::decode(value));
    case kDataMemoryControl:
    case kProgramMemoryControl:
      if (machine::kMemoryZeroisation.get(value) == 0) return {};
      if (info.role == kProgramMemoryControl) {
        return write_memory(kProgramMemory, 0, Bytes(machine::kTileProgramBytes));
      }
      return write_memory(kDataMemory, 0, Bytes(resources(kind).memory_bytes));
    case kErrorFlags:
    case kS2mmStatus:
    case kMm2sStatus:
    case kPerformanceCounter: return {};  // No error flag is ever set, as an error ends the run.
    case kCorePc: return value == 0 && !processor_->running() ? Status() : not_modelled();
    case kSystem: return value == info.reset_value ? Status() : not_modelled();
    default: break;
  }

  remember(info.offset + instance.index * info.stride, value);
  switch (info.role) {
    case kS2mmControl:
      return receivers_[index].set_control(machine::ChannelControl::decode(kind, value));
    case kMm2sControl:
      return senders_[index].set_control(machine::ChannelControl::decode(kind, value));
    case kMm2sPadValue: senders_[index].set_pad_value(value); return {};
    case kMasterConfig:
      return switch_.configure_master(index, machine::MasterConfig::decode(value));
    case kSlaveConfig:
      switch_.configure_slave(index, machine::SlaveConfig::decode(value));
      return {};
    case kSlaveSlot: return switch_.configure_slot(index, machine::SlotConfig::decode(value));
    case kMergeFirstSlaves:
    case kMergeLastSlaves:
    case kMergeControl: configure_merge(index); return {};
    case kMux:
    case kDemux: attach_channels(); return {};
    case kCoreControl:
      return processor_->set_control(machine::kCoreEnable.get(value) != 0,
                                     machine::kCoreReset.get(value) != 0);
    case kProcessorBus:
      processor_->allow_register_access(machine::kCoreEnable.get(value) != 0);
      return {};
    case kPassive: return {};
    default: return Error("writes a register that is read-only or not modelled");
  }
}

Status TileModel::write_memory(RegisterRole role, uint32_t offset, ByteSpan bytes) {
  if (role == kProgramMemory) return processor_->write_program(offset, bytes);
  TileMemory& memory = context_.memories.of(tile_);
  std::copy(bytes.begin(), bytes.end(), &memory.bytes()[offset]);
  memory.mark_set(offset, bytes.size());
  return {};
}

Result<uint32_t> TileModel::read_memory(uint32_t offset) {
  TileMemory& memory = context_.memories.of(tile_);
  if (memory.first_unset(offset, sizeof(uint32_t))) return unless_unset(std::nullopt);
  return load_bytes<uint32_t>(&memory.bytes()[offset]);
}

Result<uint32_t> TileModel::request_lock(const machine::LockRequest& request) {
  const Lock lock{tile_, request.lock};
  if (request.acquire) return HEDDLE_TRY(context_.locks.acquire(lock, request.value, nullptr));
  HEDDLE_TRY(context_.locks.release(lock, request.value));
  return 1;
}

void TileModel::attach_channels() {
  for (DmaReceiver& receiver : receivers_) {
    switch_.attach(dma_port(receiver.id()), reaches_switch(receiver.id()) ? &receiver : nullptr);
  }
  for (DmaSender& sender : senders_) {
    sender.attach(reaches_switch(sender.id()) ? &switch_.slave(dma_port(sender.id())) : nullptr);
  }
}

void TileModel::configure_merge(int arbiter) {
  std::vector<machine::MergeTurn> turns;
  if (setting(register_address(tile_, kMergeControl, arbiter)) != 0) {
    for (const RegisterRole role : {kMergeFirstSlaves, kMergeLastSlaves}) {
      const auto pair =
          machine::decode_merge_turns(setting(register_address(tile_, role, arbiter)));
      turns.insert(turns.end(), pair.begin(), pair.end());
    }
  }
  switch_.configure_merge(arbiter, turns);
}

int TileModel::descriptor_word(RegisterInstance instance) const {
  const uint32_t first = machine::offset_of_address(register_address(tile_, kDescriptor));
  return static_cast<int>((instance.info->offset - first) / 4);
}

void TileModel::remember(uint32_t offset, uint32_t value) {
  for (Setting& entry : settings_) {
    if (entry.offset != offset) continue;
    entry.value = value;
    return;
  }
  settings_.push_back({offset, value});
}

uint32_t TileModel::setting(uint32_t address) const {
  const uint32_t offset = machine::offset_of_address(address);
  for (const Setting& entry : settings_) {
    if (entry.offset == offset) return entry.value;
  }
  return find_tile_register(tile_.kind(), offset)->info->reset_value;
}

}  // namespace heddle::sim
