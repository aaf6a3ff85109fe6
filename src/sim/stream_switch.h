// One tile's stream switch, with circuits, packets and multicast.
//
// All of a switch's buffering is counted at its slave ports. A slave feeds a set of masters, all in
// step: those that copy it, or, for the length of a packet, those that its arbiter gives it.
#pragma once

#include <array>

#include "machine/array/stream_switch.h"
#include "sim/stream.h"

namespace heddle::sim {

/// Ports go by their index in machine::ports().
class StreamSwitch {
 public:
  StreamSwitch(Scheduler& scheduler, machine::Tile tile);
  StreamSwitch(const StreamSwitch&) = delete;
  StreamSwitch& operator=(const StreamSwitch&) = delete;

  StreamSink& slave(machine::Port port);
  /// Wires a master port to what lies behind it, or to nothing.
  void attach(machine::Port master, StreamSink* sink);

  Status configure_master(int master, machine::MasterConfig config);
  void configure_slave(int slave, machine::SlaveConfig config);
  /// `slot` counts through the slots of all slaves.
  Status configure_slot(int slot, machine::SlotConfig config);
  /// With any `turns`, the arbiter takes packets in that order; else it is fair.
  void configure_merge(int arbiter, std::span<const machine::MergeTurn> turns);

  const machine::MasterConfig& master_config(machine::Port master) const;
  const machine::SlaveConfig& slave_config(machine::Port slave) const;
  /// Whether a packet with this ID would get from `slave` to `master`.
  bool routes(machine::Port slave, int packet_id, machine::Port master) const;
  /// Adds a line for each port where words are stuck for a reason in this switch.
  void describe_blockages(std::vector<std::string>& lines) const;

 private:
  class SlavePort final : public Actor, public StreamSink {
   public:
    SlavePort(StreamSwitch& owner, int index);

    void step() override;
    /// Follows a change of the switch's configuration.
    void reconnect();
    std::optional<std::string> blockage() const;

    machine::SlaveConfig config;
    std::array<machine::SlotConfig, machine::kSlotsPerPort> slots;
    const machine::SlotConfig* find_slot(int packet_id) const;

   private:
    /// Where a packet port is in a packet. It holds its arbiter from kHeader to kLeaving.
    enum class Phase : uint8_t { kBetween, kQueued, kHeader, kBody, kLeaving };

    size_t demand() override;
    size_t consume(Burst burst) override;
    void open_packet(uint32_t header);

    StreamSwitch& owner_;
    int index_;
    Phase phase_ = Phase::kBetween;
    /// The slot that the current packet matched.
    machine::SlotConfig route_;
    /// A bit for each master that this port feeds now.
    uint32_t masters_ = 0;
    /// When the last word that was passed on will have left.
    uint64_t free_at_ = 0;
  };

  struct Arbiter {
    std::optional<int> holder;
    int previous_holder = 0;
    /// A bit for each slave that waits.
    uint32_t requests = 0;
    std::vector<machine::MergeTurn> turns;
    size_t turn = 0;
    int packets_in_turn = 0;

    /// Picks a holder from the requests, if it has none.
    void choose();
    void release();
  };

  int index_of(machine::PortSide side, machine::Port port) const;
  machine::Port port_at(machine::PortSide side, int index) const;
  uint32_t circuit_masters(int slave) const;
  uint32_t packet_masters(const machine::SlotConfig& slot) const;
  Status check_connection(int slave, int master) const;
  void reconnect_slaves();

  Scheduler& scheduler_;
  machine::Tile tile_;
  std::vector<SlavePort> slaves_;
  std::array<machine::MasterConfig, machine::kMaxPorts> masters_;
  /// A bit for each enabled master, and for each enabled slave.
  uint32_t enabled_masters_ = 0;
  uint32_t enabled_slaves_ = 0;
  std::array<StreamSink*, machine::kMaxPorts> sinks_{};
  std::array<Arbiter, machine::kArbiters> arbiters_;
};

}  // namespace heddle::sim
