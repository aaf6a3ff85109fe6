#include "target/xdna/array/router.h"

#include <algorithm>
#include <queue>

namespace heddle::xdna {
namespace {

using machine::PortSide;
using machine::Tile;
using machine::TilePort;

constexpr int kMaxRounds = 100;
constexpr int kHopCost = 4;
constexpr int kPortCount = machine::kTileCount * machine::kMaxPorts;
constexpr int kNone = -1;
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
        exits_(kPortCount),
        users_(kPortCount),
        history_(kPortCount) {}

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
      for (int master = 0; master < kPortCount; ++master) {
        if (users_[master] <= 1) continue;
        history_[master] += kHopCost * (users_[master] - 1);
        is_congested = true;
      }
      if (!is_congested) return {};
    }
    return congestion_error();
  }

 private:
  struct Exit {
    int master;
    int next_slave;
  };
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

  /// The ways from a slave port to a neighbouring tile.
  const std::vector<Exit>& exits(int slave) {
    std::vector<Exit>& found = exits_[slave];
    if (!found.empty()) return found;
    const auto [tile, port] = port_at(PortSide::kSlave, slave);
    for (const machine::Port master : machine::ports(tile.kind(), PortSide::kMaster)) {
      const std::optional<TilePort> next = machine::downstream_port({tile, master});
      if (next && next->tile.column < columns_ && machine::can_connect(tile.kind(), port, master)) {
        found.push_back(
            {port_number(PortSide::kMaster, {tile, master}), port_number(PortSide::kSlave, *next)});
      }
    }
    return found;
  }

  /// An A* search from every slave port that already carries the stream.
  Status add_branch(Stream& stream, machine::Channel sink) {
    const TilePort goal = port_of(sink);
    std::vector<Visit> visits(kPortCount);
    // The estimated total, the distance left, and the slave: among equals, the nearest goes first.
    using Entry = std::array<int, 3>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
    const auto reach = [&](int slave, Visit visit) {
      if (visit.cost >= visits[slave].cost) return;
      visits[slave] = visit;
      const Tile tile = Tile::at_index(slave / machine::kMaxPorts);
      const int left =
          std::abs(tile.column - goal.tile.column) + std::abs(tile.row - goal.tile.row);
      queue.push({visit.cost + kHopCost * left, left, slave});
    };
    reach(port_number(PortSide::kSlave, port_of(stream.source)), {.cost = 0});
    for (const Hop& hop : stream.route) {
      reach(port_number(PortSide::kSlave, {hop.tile, hop.slave}), {.cost = 0});
    }

    while (!queue.empty()) {
      const auto [estimate, left, slave] = queue.top();
      queue.pop();
      const int cost = visits[slave].cost;
      if (estimate != cost + kHopCost * left) continue;
      if (left == 0 && machine::can_connect(goal.tile.kind(), port_at(PortSide::kSlave, slave).port,
                                            goal.port)) {
        take_path(stream, visits, slave, port_number(PortSide::kMaster, goal));
        return {};
      }
      for (const auto [master, next] : exits(slave)) {
        const int price = kHopCost + history_[master] + sharing_cost_ * users_[master];
        reach(next, {cost + price, slave, master});
      }
    }
    return Error(stream.location, "no path leads from {} to {} for '{}'", stream.source.text(),
                 sink.text(), stream.name);
  }

  void take_path(Stream& stream, const std::vector<Visit>& visits, int slave, int master) {
    const auto branch_start = static_cast<ptrdiff_t>(stream.route.size());
    while (slave != kNone) {
      const TilePort from = port_at(PortSide::kSlave, slave);
      stream.route.push_back({from.tile, from.port, port_at(PortSide::kMaster, master).port});
      ++users_[master];
      master = visits[slave].master;
      slave = visits[slave].previous_slave;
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
  /// By slave port, filled in on demand.
  std::vector<std::vector<Exit>> exits_;
  // By master port.
  std::vector<int> users_;
  std::vector<int> history_;
  int sharing_cost_ = 0;
};

}  // namespace

Status route_streams(int columns, std::span<Stream> streams) {
  HEDDLE_TRY(check_crossings(columns, streams, machine::PortKind::kSouth));
  HEDDLE_TRY(check_crossings(columns, streams, machine::PortKind::kNorth));
  return Router(columns, streams).run();
}

}  // namespace heddle::xdna
