#include "machine/array/stream_switch.h"

#include <algorithm>
#include <bit>

#include "machine/array/register_table.h"

namespace heddle::machine {
namespace {

using enum PortKind;
using enum RegisterRole;
using enum TileKind;
using table::field;

constexpr int kPortKinds = static_cast<int>(kTrace) + 1;

/// A switch's registers list its ports in the order of PortKind.
struct PortList {
  consteval PortList(std::initializer_list<int> counts) {
    int kind = 0;
    for (const int count : counts) {
      first[kind] = size;
      for (int i = 0; i < count; ++i) ports[size++] = {static_cast<PortKind>(kind), i};
      ++kind;
    }
    first[kind] = size;
  }

  Port ports[kMaxPorts];
  int first[kPortKinds + 1] = {};
  int size = 0;
};

// clang-format off
constexpr PortList kPortLists[3][2] = {
    // core dma control fifo south west north east trace
    {{0,    0,  1,      1,   8,    4,   4,    4,   1},    // shim slaves
     {0,    0,  1,      1,   6,    4,   6,    4,   0}},   // shim masters
    {{0,    6,  1,      0,   6,    0,   4,    0,   1},    // memory tile slaves
     {0,    6,  1,      0,   4,    0,   6,    0,   0}},   // memory tile masters
    {{1,    2,  1,      1,   6,    4,   4,    4,   2},    // compute tile slaves
     {1,    2,  1,      1,   4,    4,   6,    4,   0}},   // compute tile masters
};
// clang-format on

const PortList& port_list(TileKind kind, PortSide side) {
  return kPortLists[static_cast<int>(kind)][static_cast<int>(side)];
}

// All three kinds of tile lay these registers out alike.
constexpr RegisterField kMasterEnable = field(kCompute, kMasterConfig, "MASTER_ENABLE");
constexpr RegisterField kMasterPacket = field(kCompute, kMasterConfig, "PACKET_ENABLE");
constexpr RegisterField kDropHeader = field(kCompute, kMasterConfig, "DROP_HEADER");
constexpr RegisterField kMasterSource = field(kCompute, kMasterConfig, "CONFIGURATION");
constexpr RegisterField kSlaveEnable = field(kCompute, kSlaveConfig, "SLAVE_ENABLE");
constexpr RegisterField kSlavePacket = field(kCompute, kSlaveConfig, "PACKET_ENABLE");
constexpr RegisterField kSlotEnable = field(kCompute, kSlaveSlot, "ENABLE");
constexpr RegisterField kSlotId = field(kCompute, kSlaveSlot, "ID");
constexpr RegisterField kSlotMask = field(kCompute, kSlaveSlot, "MASK");
constexpr RegisterField kSlotArbiter = field(kCompute, kSlaveSlot, "ARBIT");
constexpr RegisterField kSlotSelect = field(kCompute, kSlaveSlot, "MSEL");
constexpr RegisterField kTurnFields[2][2] = {
    {field(kCompute, kMergeFirstSlaves, "SLAVE_ID_0"),
     field(kCompute, kMergeFirstSlaves, "PACKET_COUNT_0")},
    {field(kCompute, kMergeFirstSlaves, "SLAVE_ID_1"),
     field(kCompute, kMergeFirstSlaves, "PACKET_COUNT_1")}};

// What CONFIGURATION means for a packet master.
constexpr RegisterField kMasterArbiter{"arbiter", 0, 3};
constexpr RegisterField kMasterSelects{"selects", 3, kSelectsPerArbiter};

// A packet's header. No source gives the place of the out-of-order ID: we take the reserved bits
// next to the packet ID, as in a descriptor.
constexpr RegisterField kHeaderId{"id", 0, 5};
constexpr RegisterField kHeaderOutOfOrderId{"out-of-order id", 5, 6};
constexpr RegisterField kHeaderType{"type", 12, 3};
constexpr RegisterField kHeaderRow{"row", 16, 5};
constexpr RegisterField kHeaderColumn{"column", 21, 7};
constexpr RegisterField kHeaderOddParity{"parity", 31, 1};

struct ShimDmaPort {
  int south_port;
  RegisterRole selector;
  RegisterField field;
};

/// By direction, then channel.
constexpr ShimDmaPort kShimDmaPorts[2][2] = {
    {{2, kDemux, field(kShim, kDemux, "SOUTH2")}, {3, kDemux, field(kShim, kDemux, "SOUTH3")}},
    {{3, kMux, field(kShim, kMux, "SOUTH3")}, {7, kMux, field(kShim, kMux, "SOUTH7")}}};
constexpr uint32_t kSelectDma = 1;

const ShimDmaPort& shim_dma_port(Channel channel) {
  return kShimDmaPorts[static_cast<int>(channel.direction)][channel.number];
}

bool trace_reaches(TileKind kind, Port master) {
  if (master.kind == kSouth || master.kind == kFifo) return true;
  if (kind == kShim) return master == Port{kWest, 0} || master == Port{kEast, 0};
  return master == Port{kDma, kind == kMemory ? 5 : 0};
}

/// The neighbour's port, on side `side` of its switch, that faces `near`.
std::optional<TilePort> facing_port(TilePort near, PortSide side) {
  struct Border {
    PortKind near, far;
    int columns, rows;
  };
  constexpr Border kBorders[] = {
      {kSouth, kNorth, 0, -1}, {kNorth, kSouth, 0, 1}, {kWest, kEast, -1, 0}, {kEast, kWest, 1, 0}};
  for (const Border& border : kBorders) {
    if (border.near != near.port.kind) continue;
    const TilePort far{{near.tile.column + border.columns, near.tile.row + border.rows},
                       {border.far, near.port.number}};
    if (far.tile.exists() && port_index(far.tile.kind(), side, far.port)) return far;
  }
  return std::nullopt;
}

}  // namespace

std::string Port::text() const {
  constexpr const char* kNames[kPortKinds] = {"core", "dma",   "control", "fifo", "south",
                                              "west", "north", "east",    "trace"};
  return fmt::format("{}{}", kNames[static_cast<int>(kind)], number);
}

std::span<const Port> ports(TileKind kind, PortSide side) {
  const PortList& list = port_list(kind, side);
  return {list.ports, static_cast<size_t>(list.size)};
}

std::optional<int> port_index(TileKind kind, PortSide side, Port port) {
  const int* first = &port_list(kind, side).first[static_cast<int>(port.kind)];
  if (port.number < 0 || port.number >= first[1] - first[0]) return std::nullopt;
  return first[0] + port.number;
}

bool can_connect(TileKind kind, Port slave, Port master) {
  if (!port_index(kind, PortSide::kSlave, slave) || !port_index(kind, PortSide::kMaster, master)) {
    return false;
  }
  const bool same_number = slave.number == master.number;
  switch (slave.kind) {
    case kTrace: return trace_reaches(kind, master);
    case kCore: return master.kind != kCore;
    case kControl:
      if (master.kind == kDma) return kind == kMemory && master.number == 5;
      return master.kind != kControl;
    case kFifo: return true;
    case kSouth:
    case kNorth:
      if (kind == kMemory) return same_number || (master.kind != kSouth && master.kind != kNorth);
      if (kind == kShim && slave.kind == kSouth) return true;
      [[fallthrough]];
    case kDma:
    case kWest:
    case kEast: return same_number || master.kind != slave.kind;
  }
  unreachable("unknown kind of port");
}

std::optional<TilePort> downstream_port(TilePort master) {
  return facing_port(master, PortSide::kSlave);
}

std::optional<TilePort> upstream_port(TilePort slave) {
  return facing_port(slave, PortSide::kMaster);
}

Port dma_port(Channel channel) {
  if (channel.tile.kind() == kShim) return {kSouth, shim_dma_port(channel).south_port};
  return {kDma, channel.number};
}

MaskedValue shim_dma_selection(Channel channel) {
  const ShimDmaPort& port = shim_dma_port(channel);
  return {register_address(channel.tile, port.selector), port.field.mask(),
          port.field.put(kSelectDma)};
}

uint32_t MasterConfig::encode() const {
  const uint32_t source =
      packet ? kMasterArbiter.put(arbiter) | kMasterSelects.put(selects) : kMasterSource.put(slave);
  return kMasterEnable.put(enabled) | kMasterPacket.put(packet) | kDropHeader.put(drop_header) |
         source;
}

MasterConfig MasterConfig::decode(uint32_t word) {
  MasterConfig config{.enabled = kMasterEnable.get(word) != 0,
                      .packet = kMasterPacket.get(word) != 0,
                      .drop_header = kDropHeader.get(word) != 0};
  if (config.packet) {
    config.arbiter = static_cast<int>(kMasterArbiter.get(word));
    config.selects = kMasterSelects.get(word);
  } else {
    config.slave = static_cast<int>(kMasterSource.get(word));
  }
  return config;
}

uint32_t SlaveConfig::encode() const {
  return kSlaveEnable.put(enabled) | kSlavePacket.put(packet);
}

SlaveConfig SlaveConfig::decode(uint32_t word) {
  return {kSlaveEnable.get(word) != 0, kSlavePacket.get(word) != 0};
}

uint32_t SlotConfig::encode() const {
  return kSlotEnable.put(enabled) | kSlotId.put(id) | kSlotMask.put(mask) |
         kSlotArbiter.put(arbiter) | kSlotSelect.put(select);
}

SlotConfig SlotConfig::decode(uint32_t word) {
  const auto number = [&](const RegisterField& place) { return static_cast<int>(place.get(word)); };
  return {number(kSlotEnable) != 0, number(kSlotId), number(kSlotMask), number(kSlotArbiter),
          number(kSlotSelect)};
}

std::array<MergeTurn, 2> decode_merge_turns(uint32_t word) {
  const auto turn = [&](int i) {
    return MergeTurn{static_cast<int>(kTurnFields[i][0].get(word)),
                     static_cast<int>(kTurnFields[i][1].get(word))};
  };
  return {turn(0), turn(1)};
}

uint32_t packet_header(Tile source, Packet packet, int out_of_order_id) {
  const uint32_t header = kHeaderId.put(packet.id) | kHeaderOutOfOrderId.put(out_of_order_id) |
                          kHeaderType.put(packet.type) | kHeaderRow.put(source.row) |
                          kHeaderColumn.put(source.column);
  return header | kHeaderOddParity.put(std::popcount(header) % 2 == 0);
}

int packet_id_of_header(uint32_t header) { return static_cast<int>(kHeaderId.get(header)); }

int out_of_order_id_of_header(uint32_t header) {
  return static_cast<int>(kHeaderOutOfOrderId.get(header));
}

}  // namespace heddle::machine
