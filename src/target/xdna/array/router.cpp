#include "target/xdna/array/router.h"

#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <tuple>

namespace heddle::xdna {
namespace {

using machine::PortSide;
using machine::Tile;
using machine::TilePort;

constexpr int kMaxRounds = 100;
constexpr int kHopCost = 4;
constexpr int kNone = -1;
constexpr int kUnknown = -2;
constexpr char kAdvice[] = "use fewer lanes, or put several flows into one record";

/// A dense number for each master port, and likewise for each slave port.
int port_number(PortSide side, TilePort port) {
  return port.tile.index() * machine::kMaxPorts +
         *machine::port_index(port.tile.kind(), side, port.port);
}

TilePort port_at(PortSide side, int number) {
  const Tile tile = Tile::at_index(number / machine::kMaxPorts);
  return {tile, machine::ports(tile.kind(), side)[number % machine::kMaxPorts]};
}

TilePort port_of(machine::Channel channel) { return {channel.tile, machine::dma_port(channel)}; }

/// The narrowest passage is between the memory tiles and the compute tiles. If too many streams
/// must cross it, no amount of negotiation helps.
Status check_crossings(int columns, std::span<const Stream> streams, machine::PortKind way) {
  const bool goes_down = way == machine::PortKind::kSouth;
  const auto has_crossed = [&](machine::Channel channel) {
    return (channel.tile.row < machine::kFirstComputeRow) == goes_down;
  };
  const auto ports = machine::ports(
      goes_down ? machine::TileKind::kCompute : machine::TileKind::kMemory, PortSide::kMaster);
  const size_t wires = columns * std::count_if(ports.begin(), ports.end(), [&](machine::Port port) {
                         return port.kind == way;
                       });
  std::vector<std::string> holders;
  Location location;
  for (const Stream& stream : streams) {
    if (!has_crossed(stream.source) &&
        std::any_of(stream.sinks.begin(), stream.sinks.end(), has_crossed)) {
      holders.push_back(stream.name);
      location = stream.location;
    }
  }
  if (holders.size() <= wires) return {};
  return Error(location, "{} streams, of {}, must go {} the compute tiles, but only {} ports do",
               holders.size(), list_names(holders), goes_down ? "down from" : "up to", wires)
      .hint(kAdvice);
}

/// The search runs over slave ports. The resource is the master port, with the wire that follows
/// it.
class Router {
 public:
  Router(int columns, std::span<Stream> streams)
      : columns_(columns),
        streams_(streams),
        ports_(columns * machine::kRows * machine::kMaxPorts),
        visits_(ports_),
        users_(ports_),
        history_(ports_),
        next_slaves_(ports_, kUnknown) {}

  Status run() {
    for (int round = 0; round < kMaxRounds; ++round) {
      sharing_cost_ = 2 * kHopCost * (round + 1);
      for (Stream& stream : streams_) {
        if (round > 0 && find_shared_hop(stream) == nullptr) continue;
        for (const Hop& hop : stream.route) --users_[master_of(hop)];
        stream.route.clear();
        for (const machine::Channel sink : stream.sinks) HEDDLE_TRY(add_branch(stream, sink));
      }
      bool is_congested = false;
      for (int master = 0; master < ports_; ++master) {
        if (users_[master] <= 1) continue;
        history_[master] += kHopCost * (users_[master] - 1);
        is_congested = true;
      }
      if (!is_congested) return {};
    }
    return congestion_error();
  }

 private:
  // The estimated total, the distance left, and the slave: among equals, the nearest goes first.
  using Entry = std::tuple<int, int, int>;

  struct Visit {
    int cost = INT32_MAX;
    int previous_slave = kNone;
    int master = kNone;
  };

  static int master_of(const Hop& hop) {
    return port_number(PortSide::kMaster, {hop.tile, hop.master});
  }

  const Hop* find_shared_hop(const Stream& stream) const {
    for (const Hop& hop : stream.route) {
      if (users_[master_of(hop)] > 1) return &hop;
    }
    return nullptr;
  }

  /// A bit for each master port of its switch that a slave port can drive.
  uint32_t masters_of(int slave) {
    static_assert(machine::kMaxPorts <= 32);
    const machine::TileKind kind = Tile::at_index(slave / machine::kMaxPorts).kind();
    uint32_t& masters = masters_[static_cast<int>(kind)][slave % machine::kMaxPorts];
    if (masters != 0) return masters;
    const machine::Port port = port_at(PortSide::kSlave, slave).port;
    uint32_t bit = 1;
    for (const machine::Port master : machine::ports(kind, PortSide::kMaster)) {
      if (machine::can_connect(kind, port, master)) masters |= bit;
      bit <<= 1;
    }
    return masters;
  }

  /// The slave port, in a neighbouring tile, at the other end of a master port's wire.
  int next_slave(int master) {
    int& slave = next_slaves_[master];
    if (slave != kUnknown) return slave;
    const std::optional<TilePort> next =
        machine::downstream_port(port_at(PortSide::kMaster, master));
    return slave =
               next && next->tile.column < columns_ ? port_number(PortSide::kSlave, *next) : kNone;
  }

  /// An A* search from every slave port that already carries the stream.
  Status add_branch(Stream& stream, machine::Channel sink) {
    const int goal = port_number(PortSide::kMaster, port_of(sink));
    for (const int slave : visited_) visits_[slave] = {};
    visited_.clear();
    queue_.clear();
    const auto reach = [&](int slave, Visit visit) {
      if (visit.cost >= visits_[slave].cost) return;
      visits_[slave] = visit;
      visited_.push_back(slave);
      const Tile tile = Tile::at_index(slave / machine::kMaxPorts);
      const int left =
          std::abs(tile.column - sink.tile.column) + std::abs(tile.row - sink.tile.row);
      queue_.emplace_back(visit.cost + kHopCost * left, left, slave);
      std::ranges::push_heap(queue_, std::greater());
    };
    reach(port_number(PortSide::kSlave, port_of(stream.source)), {.cost = 0});
    for (const Hop& hop : stream.route) {
      reach(port_number(PortSide::kSlave, {hop.tile, hop.slave}), {.cost = 0});
    }

    while (!queue_.empty()) {
      std::ranges::pop_heap(queue_, std::greater());
      const auto [estimate, left, slave] = queue_.back();
      queue_.pop_back();
      const int cost = visits_[slave].cost;
      if (estimate != cost + kHopCost * left) continue;
      const uint32_t masters = masters_of(slave);
      if (left == 0 && (masters >> goal % machine::kMaxPorts & 1) != 0) {
        take_path(stream, slave, goal);
        return {};
      }
      for (uint32_t rest = masters; rest != 0; rest &= rest - 1) {
        const int master = slave - slave % machine::kMaxPorts + std::countr_zero(rest);
        const int price = kHopCost + history_[master] + sharing_cost_ * users_[master];
        if (const int next = next_slave(master); next != kNone)
          reach(next, {cost + price, slave, master});
      }
    }
    return Error(stream.location, "no path leads from {} to {} for '{}'", stream.source.text(),
                 sink.text(), stream.name);
  }

  void take_path(Stream& stream, int slave, int master) {
    const auto branch_start = static_cast<ptrdiff_t>(stream.route.size());
    while (slave != kNone) {
      const TilePort from = port_at(PortSide::kSlave, slave);
      stream.route.push_back({from.tile, from.port, port_at(PortSide::kMaster, master).port});
      ++users_[master];
      master = visits_[slave].master;
      slave = visits_[slave].previous_slave;
    }
    std::reverse(stream.route.begin() + branch_start, stream.route.end());
  }

  Error congestion_error() const {
    const auto loser = std::find_if(streams_.begin(), streams_.end(),
                                    [&](const Stream& stream) { return find_shared_hop(stream); });
    const Hop& full = *find_shared_hop(*loser);
    std::vector<std::string> holders;
    for (const Stream& stream : streams_) {
      for (const Hop& hop : stream.route) {
        if (hop.tile == full.tile && hop.master.kind == full.master.kind) {
          holders.push_back(stream.name);
        }
      }
    }
    return Error(
               loser->location,
               "the stream switches are full: {} streams, of {}, want port {} of tile {} or those "
               "beside it",
               holders.size(), list_names(holders), full.master.text(), full.tile.text())
        .hint(kAdvice);
  }

  int columns_;
  std::span<Stream> streams_;
  int ports_;
  /// By kind of tile and slave port; filled in on demand.
  std::array<std::array<uint32_t, machine::kMaxPorts>, 3> masters_{};
  // The current search.
  std::vector<Visit> visits_;
  std::vector<int> visited_;
  std::vector<Entry> queue_;
  // By master port.
  std::vector<int> users_;
  std::vector<int> history_;
  std::vector<int> next_slaves_;
  int sharing_cost_ = 0;
};

}  // namespace

Status route_streams(int columns, std::span<Stream> streams) {
  HEDDLE_TRY(check_crossings(columns, streams, machine::PortKind::kSouth));
  HEDDLE_TRY(check_crossings(columns, streams, machine::PortKind::kNorth));
  return Router(columns, streams).run();
}

}  // namespace heddle::xdna
