// The stream switch of each tile: its ports, which may be joined, what they are wired to, and the
// words that configure them.
//
// Data enters a switch at a slave port and leaves at a master port. A circuit master copies one
// slave. A packet slave looks each header up in its slots and asks the slot's arbiter; the packet
// goes to every master of that arbiter that accepts the slot's select value.
//
// Sources: aie-rt (xaie2pgbl_reginit.c, xaie_ss.c, xaie_ss_aieml.c, xaie_plif.c).
#pragma once

#include <span>

#include "machine/array/dma.h"
#include "machine/array/geometry.h"

namespace heddle::machine {

enum class PortKind : uint8_t {
  kCore,
  kDma,
  kControl,
  kFifo,
  kSouth,
  kWest,
  kNorth,
  kEast,
  kTrace,
};

struct Port {
  PortKind kind = PortKind::kCore;
  int number = 0;

  /// Such as "north2".
  std::string text() const;

  friend constexpr auto operator<=>(Port, Port) = default;
};

enum class PortSide : uint8_t { kSlave, kMaster };

constexpr int kMaxPorts = 25;
constexpr int kSlotsPerPort = 4;
constexpr int kArbiters = 6;
constexpr int kSelectsPerArbiter = 4;
constexpr int kPacketIds = 32;

/// A switch's ports, in the order of their registers.
std::span<const Port> ports(TileKind kind, PortSide side);
/// The position of `port` in ports(), if the switch has it.
std::optional<int> port_index(TileKind kind, PortSide side, Port port);
/// Whether the switch has both ports and a path from one to the other.
bool can_connect(TileKind kind, Port slave, Port master);

struct TilePort {
  Tile tile;
  Port port;

  friend constexpr auto operator<=>(TilePort, TilePort) = default;
};

/// The neighbour's slave port that a master port is wired to, if any.
std::optional<TilePort> downstream_port(TilePort master);
/// The neighbour's master port that a slave port is wired to, if any.
std::optional<TilePort> upstream_port(TilePort slave);

/// The port of a DMA channel: a slave for kMm2s, a master for kS2mm. In a shim it is a southern
/// port, which reaches the channel only if the shim's mux or demux selects it.
Port dma_port(Channel channel);

/// Bits of a register, and their value.
struct MaskedValue {
  uint32_t address = 0;
  uint32_t mask = 0;
  uint32_t value = 0;
};

/// The setting of the mux or demux that joins a shim's channel to its port.
MaskedValue shim_dma_selection(Channel channel);

/// Completion tokens leave a shim as packets with this ID, from its control port to the firmware's.
/// The values are those of mlir-aie and Loom.
constexpr int kTokenPacketId = 15;
constexpr int kTokenArbiter = 5;
constexpr int kTokenSelect = 3;
constexpr Port kFirmwarePort{PortKind::kSouth, 0};

struct MasterConfig {
  bool enabled = false;
  bool packet = false;
  /// For a circuit: the index of the slave port.
  int slave = 0;
  /// For packets: the arbiter, and a bit for each select value that this port accepts.
  int arbiter = 0;
  uint32_t selects = 0;
  bool drop_header = false;

  uint32_t encode() const;
  static MasterConfig decode(uint32_t word);
};

struct SlaveConfig {
  bool enabled = false;
  bool packet = false;

  uint32_t encode() const;
  static SlaveConfig decode(uint32_t word);
};

struct SlotConfig {
  bool enabled = true;
  int id = 0;
  int mask = kPacketIds - 1;
  int arbiter = 0;
  int select = 0;

  bool matches(int packet_id) const { return enabled && (packet_id & mask) == (id & mask); }

  uint32_t encode() const;
  static SlotConfig decode(uint32_t word);
};

/// The first two arbiters can take a set number of packets from each of their slaves in turn.
struct MergeTurn {
  int slave = 0;
  int packets = 0;
};

/// The two turns in a kMergeFirstSlaves or kMergeLastSlaves register.
std::array<MergeTurn, 2> decode_merge_turns(uint32_t word);

/// The word that a DMA in `source` sends ahead of a packet.
uint32_t packet_header(Tile source, Packet packet, int out_of_order_id = 0);
int packet_id_of_header(uint32_t header);
int out_of_order_id_of_header(uint32_t header);

}  // namespace heddle::machine
