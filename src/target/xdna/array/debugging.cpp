#include "target/xdna/array/debugging.h"

#include <algorithm>

#include "machine/array/registers.h"
#include "support/log.h"

namespace heddle::xdna {
namespace {

using machine::Channel;
using machine::Direction;
using machine::Port;
using machine::PortKind;
using machine::Tile;

ArraySymbols::Tile symbol_of(Tile tile) {
  return {static_cast<uint8_t>(tile.column), static_cast<uint8_t>(tile.row)};
}

/// Joins two ports, and cuts off the design's other masters that copy `slave`.
void take_over(const Design& design, machine::Configuration& configuration, const Hop& wanted) {
  for (const Stream& stream : design.streams) {
    for (const auto& [tile, slave, master] : stream.route) {
      if (tile != wanted.tile || slave != wanted.slave || master == wanted.master) continue;
      const int index = *machine::port_index(tile.kind(), machine::PortSide::kMaster, master);
      configuration.writer().write(
          machine::register_address(tile, machine::RegisterRole::kMasterConfig, index), 0);
    }
  }
  configuration.connect(wanted.tile, wanted.slave, wanted.master);
}

void fetch(const Design& design, Tile tile, const Executable::Log& log,
           machine::Configuration& configuration, Executable& executable) {
  constexpr Port kFromAbove{PortKind::kNorth, 0};
  constexpr Port kDownward{PortKind::kSouth, 0};
  const Channel sender{tile, Direction::kMm2s, 0};
  const Channel receiver{{tile.column, machine::kShimRow}, Direction::kS2mm, 0};

  configuration.control_channel(sender, {.reset = true});
  for (int row = tile.row; row >= machine::kShimRow; --row) {
    take_over(design, configuration,
              {{tile.column, row},
               row == tile.row ? dma_port(sender) : kFromAbove,
               row == machine::kShimRow ? dma_port(receiver) : kDownward});
  }
  configuration.select_shim_dma(receiver);
  configuration.route_tokens(receiver.tile);
  configuration.address_tokens(receiver);

  const uint64_t host_offset = executable.log_bytes();
  const size_t position =
      configuration.write_descriptor(receiver.tile, 0, {.words = log.bytes / 4});
  configuration.write_descriptor(tile, 0, {.address = log.offset, .words = log.bytes / 4});
  configuration.start_task(receiver, {.issue_token = true});
  configuration.control_channel(sender, {});
  configuration.start_task(sender, {});
  configuration.wait_for_token(receiver);

  executable.patches.push_back({Executable::PatchKind::kAddress,
                                static_cast<uint32_t>(position + 4 * machine::kShimAddressWord),
                                Executable::kLogBuffer, host_offset});
  executable.transfers.push_back({.buffer = Executable::kLogBuffer,
                                  .is_output = true,
                                  .offset = host_offset,
                                  .span = log.bytes,
                                  .record_bytes = log.bytes});
  executable.logs.push_back(log);
}

}  // namespace

ArraySymbols name_parts(const Design& design) {
  ArraySymbols symbols;
  for (const Worker& worker : design.workers) {
    symbols.workers.push_back({symbol_of(worker.tile), worker.name,
                               static_cast<uint32_t>(worker.lane),
                               static_cast<uint32_t>(worker.program)});
  }
  for (const auto& [tile, ring] : design.rings) {
    // DMA moves whole words, so a record's last one is the core's to fill.
    symbols.buffers.push_back({symbol_of(tile), ring.name, ring.offset,
                               static_cast<uint32_t>(align_up(ring.slot_bytes, 4)), ring.stride(),
                               ring.slots, static_cast<uint32_t>(ring.locks.first),
                               static_cast<uint32_t>(ring.locks.parties)});
  }
  for (const Stream& stream : design.streams) {
    const auto add = [&](Channel channel) {
      symbols.channels.push_back({symbol_of(channel.tile), channel.direction == Direction::kMm2s,
                                  static_cast<uint8_t>(channel.number), stream.name});
    };
    add(stream.source);
    std::ranges::for_each(stream.sinks, add);
  }
  return symbols;
}

void fetch_logs(const Design& design, machine::Configuration& configuration,
                Executable& executable) {
  for (const Worker& worker : design.workers) {
    const auto& objects = design.programs[worker.program].core.symbols.objects;
    const auto log = std::ranges::find(objects, kLogGlobal, &ProgramSymbols::Object::name);
    if (log == objects.end()) continue;
    fetch(design, worker.tile,
          {symbol_of(worker.tile), log->address - kOwnMemoryAddress, log->bytes}, configuration,
          executable);
  }
}

}  // namespace heddle::xdna
