#include "target/xdna/array/network.h"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "target/xdna/array/host_moves.h"

namespace heddle::xdna {
namespace {

using machine::Channel;
using machine::Direction;
using machine::Tile;
using machine::TileKind;

constexpr machine::TileResources kMemoryTile = machine::resources(TileKind::kMemory);
/// As many streams as come down into a memory tile from its column.
constexpr size_t kFanOut = 4;
/// One fills while the other drains.
constexpr int64_t kRelaySlots = 2;

bool contains(const EdgeList& list, size_t edge) {
  return std::binary_search(list.begin(), list.end(), edge);
}

/// Senders and receivers that have edges only among each other.
struct Exchange {
  std::vector<Bundle> senders;
  std::vector<Bundle> receivers;

  size_t size() const { return senders.size() + receivers.size(); }
};

std::vector<Exchange> find_exchanges(const Traffic& traffic) {
  // Label each edge with its sender; then join the labels that meet in a receiver.
  std::vector<size_t> labels(traffic.edges.size());
  for (size_t sender = 0; sender < traffic.senders.size(); ++sender) {
    for (const size_t edge : traffic.senders[sender].edges) labels[edge] = sender;
  }
  for (const Bundle& receiver : traffic.receivers) {
    for (const size_t edge : receiver.edges) {
      const size_t from = labels[edge];
      const size_t to = labels[receiver.edges.front()];
      if (from != to) std::replace(labels.begin(), labels.end(), from, to);
    }
  }
  std::vector<Exchange> exchanges(traffic.senders.size());
  for (const Bundle& sender : traffic.senders) {
    exchanges[labels[sender.edges.front()]].senders.push_back(sender);
  }
  for (const Bundle& receiver : traffic.receivers) {
    exchanges[labels[receiver.edges.front()]].receivers.push_back(receiver);
  }
  std::erase_if(exchanges, [](const Exchange& exchange) { return exchange.senders.empty(); });
  return exchanges;
}

/// What is taken in one memory tile.
struct MemoryTileUse {
  uint64_t bytes = 0;
  int locks = 0;
  /// By direction, a bit for each channel.
  std::array<unsigned, 2> channels{};
  /// Of the even channels, and of the odd ones.
  std::array<size_t, 2> descriptors{};

  /// Takes a channel from the half that has the more descriptors left.
  std::optional<int> take_channel(Direction direction, size_t moves) {
    unsigned& taken = channels[static_cast<int>(direction)];
    std::optional<int> best;
    for (int number = 0; number < kMemoryTile.channels; ++number) {
      if ((taken >> number & 1) != 0) continue;
      if (!best || descriptors[number % 2] < descriptors[*best % 2]) best = number;
    }
    if (!best) return std::nullopt;
    taken |= 1U << *best;
    descriptors[*best % 2] += moves;
    return best;
  }
};

class NetworkBuilder {
 public:
  NetworkBuilder(const Partition& partition, const Traffic& traffic, Design& design)
      : crews_(partition.crews),
        traffic_(traffic),
        design_(design),
        length_from_(traffic.edges.size()) {}

  Status run() {
    std::vector<Exchange> exchanges = find_exchanges(traffic_);
    for (const Exchange& exchange : exchanges) plan_replay(exchange);
    for (size_t edge = 0; edge < traffic_.edges.size(); ++edge) HEDDLE_TRY(add_transfers(edge));
    for (const Bundle& sender : traffic_.senders) HEDDLE_TRY(add_work(sender, &Link::from));
    for (const Bundle& receiver : traffic_.receivers) HEDDLE_TRY(add_work(receiver, &Link::to));

    std::stable_sort(exchanges.begin(), exchanges.end(),
                     [](const Exchange& a, const Exchange& b) { return a.size() > b.size(); });
    for (Exchange& exchange : exchanges) HEDDLE_TRY(connect(exchange));
    return {};
  }

 private:
  using WhichEnd = Link::End Link::*;

  /// A ring in a memory tile, and the edges that lie side by side in each slot.
  struct Stop {
    EdgeList edges;
    Ring ring;
  };

  HostLane host_lane(size_t edge, WhichEnd which) const {
    const auto& [link, from_lane, to_lane] = traffic_.edges[edge];
    const auto replay = which == &Link::from ? replays_.find(edge) : replays_.end();
    return {replay != replays_.end() ? &replay->second.once : &*(link->*which).host, from_lane,
            length_from_[edge]};
  }

  /// A replayed block is read ahead of its turn. So it needs channels to itself, and the shim must
  /// not depend on the firmware for a further batch.
  void plan_replay(const Exchange& exchange) {
    const EdgeList& edges = exchange.senders.front().edges;
    const Edge& edge = traffic_.edges[edges.front()];
    if (exchange.size() != 2 || edges.size() != 1 || !edge.link->from.is_host()) return;
    std::optional<Replay> replay = find_replay(*edge.link->from.host);
    if (!replay) return;
    const HostLane lane{&replay->once, edge.from_lane};
    const Result<std::vector<Batch>> batches = plan_host_moves({&lane, 1});
    if (batches.ok() && batches->size() == 1) replays_.emplace(edges.front(), std::move(*replay));
  }

  Status add_transfers(size_t edge) {
    const Link& link = *traffic_.edges[edge].link;
    for (const WhichEnd which : {&Link::from, &Link::to}) {
      if (!(link.*which).is_host()) continue;
      const bool states_length = link.flow->is_sized && !link.is_gathered && !link.to.is_host();
      if (states_length) length_from_[edge] = design_.transfers.size();
      design_.transfers.push_back(
          describe_transfer(host_lane(edge, which), which == &Link::to, states_length));
    }
    return {};
  }

  /// The work of a shim's or a worker's channels.
  Status add_work(const Bundle& bundle, WhichEnd which) {
    if (bundle.channels.front().tile.kind() == TileKind::kShim) {
      std::vector<HostLane> lanes;
      int64_t lead_bytes = 0;
      for (const size_t edge : bundle.edges) {
        lanes.push_back(host_lane(edge, which));
        lead_bytes += lanes.back().access->parcel_bytes();
      }
      std::vector<Batch> batches = HEDDLE_TRY(plan_host_moves(lanes));
      design_.channels.push_back({bundle.channels.front(), std::move(batches), lead_bytes});
      return {};
    }
    for (const Channel channel : bundle.channels) {
      Batch batch;
      const Link* previous = nullptr;
      for (const size_t edge : bundle.edges) {
        const Link* link = traffic_.edges[edge].link;
        // The lanes that a reduction gathers arrive in a row, and fill one slot.
        if (which == &Link::to && std::exchange(previous, link) == link) continue;
        const Link::End& end = link->*which;
        const bool takes_turns = which == &Link::from && link->is_gathered;
        const int party = end.party + (takes_turns ? traffic_.edges[edge].to_lane : 0);
        batch.moves.push_back(ring_move(channel.tile, crews_[end.crew].rings[end.ring], party));
        batch.moves.back().length_from = length_from_[edge];
        if (link->host() && link->host()->parcel.in_slot.size() > 1) {
          batch.moves.back().descriptor.dimensions =
              walk(TileKind::kCompute, link->host()->parcel.in_slot)->dimensions;
        }
      }
      design_.channels.push_back({channel, {std::move(batch)}});
    }
    return {};
  }

  void add_stream(const Bundle& sender, std::vector<Channel> sinks) {
    Stream stream{.location = traffic_.flow(sender.edges.front()).location,
                  .is_input = true,
                  .is_output = true,
                  .source = sender.channels.front(),
                  .sinks = std::move(sinks)};
    for (const std::string& name : traffic_.flow_names(sender.edges)) {
      stream.name += (stream.name.empty() ? "" : "+") + name;
    }
    for (const size_t edge : sender.edges) {
      stream.is_input &= traffic_.edges[edge].link->from.is_host();
      stream.is_output &= traffic_.edges[edge].link->to.is_host();
    }
    design_.streams.push_back(std::move(stream));
  }

  void add_streams(std::span<const Bundle> senders, std::span<const Bundle> receivers) {
    for (size_t index = 0; index < senders.size(); ++index) {
      add_stream(senders[index], receivers[index].channels);
    }
  }

  Status connect(Exchange& exchange) {
    const auto is_staged = [&](size_t edge) { return traffic_.flow(edge).staged_capacity > 0; };
    if (exchange.size() == 2 && std::ranges::none_of(exchange.senders[0].edges, is_staged)) {
      add_streams(exchange.senders, exchange.receivers);
      return {};
    }
    HEDDLE_TRY(thin_out(exchange.senders, /*are_senders=*/true));
    HEDDLE_TRY(thin_out(exchange.receivers, /*are_senders=*/false));
    const Exchange relay =
        HEDDLE_TRY(add_relay(exchange.senders, exchange.receivers, /*stages=*/true));
    add_streams(exchange.senders, relay.receivers);
    add_streams(relay.senders, exchange.receivers);
    return {};
  }

  /// If one memory tile has too few channels for `bundles`, puts further ones in between, each of
  /// which stands for a few neighbouring bundles.
  Status thin_out(std::vector<Bundle>& bundles, bool are_senders) {
    while (bundles.size() > static_cast<size_t>(kMemoryTile.channels)) {
      std::stable_sort(bundles.begin(), bundles.end(),
                       [](const Bundle& a, const Bundle& b) { return a.edges < b.edges; });
      std::vector<Bundle> fewer;
      for (size_t first = 0; first < bundles.size(); first += kFanOut) {
        const auto some =
            std::span(bundles).subspan(first, std::min(kFanOut, bundles.size() - first));
        fewer.push_back(some.size() == 1 ? some[0] : HEDDLE_TRY(stand_in_for(some, are_senders)));
      }
      bundles = std::move(fewer);
    }
    return {};
  }

  Result<Bundle> stand_in_for(std::span<const Bundle> bundles, bool are_senders) {
    Bundle joined{.column = bundles[bundles.size() / 2].column};
    for (const Bundle& bundle : bundles) joined.edges = merged(joined.edges, bundle.edges);
    if (are_senders) {
      const Exchange relay = HEDDLE_TRY(add_relay(bundles, {&joined, 1}, /*stages=*/false));
      add_streams(bundles, relay.receivers);
      return relay.senders.front();
    }
    const Exchange relay = HEDDLE_TRY(add_relay({&joined, 1}, bundles, /*stages=*/false));
    add_streams(relay.senders, bundles);
    return relay.receivers.front();
  }

  /// Edges share a ring if they arrive in a row, leave in a row, and are wanted at the same time.
  std::vector<Stop> find_stops(std::span<const Bundle> senders, std::span<const Bundle> receivers,
                               bool stages) const {
    const auto can_follow = [&](size_t edge, size_t next) {
      const auto is_in_a_row = [&](const Bundle& receiver) {
        const auto at = std::find(receiver.edges.begin(), receiver.edges.end(), edge);
        return at != receiver.edges.end() && at + 1 != receiver.edges.end() && at[1] == next;
      };
      return !length_from_[edge] && !length_from_[next] &&
             traffic_.edges[edge].link->consumer == traffic_.edges[next].link->consumer &&
             std::any_of(receivers.begin(), receivers.end(), is_in_a_row);
    };
    std::vector<Stop> stops;
    for (const Bundle& sender : senders) {
      for (size_t index = 0; index < sender.edges.size(); ++index) {
        const size_t edge = sender.edges[index];
        const ir::Flow& flow = traffic_.flow(edge);
        if (index == 0 || !can_follow(sender.edges[index - 1], edge)) {
          stops.push_back(
              {.ring = {.name = fmt::format("{}[{}]", flow.name, traffic_.edges[edge].from_lane),
                        .locks = {.parties = 2}}});
        }
        stops.back().edges.push_back(edge);
        const Link& link = *traffic_.edges[edge].link;
        const int64_t wanted =
            stages && flow.staged_capacity > 0 ? flow.staged_capacity : kRelaySlots;
        Ring& ring = stops.back().ring;
        if (const auto replay = replays_.find(edge); replay != replays_.end()) {
          ring.slot_bytes = static_cast<uint32_t>(replay->second.block_bytes);
          ring.locks.replays = replay->second.times;
          continue;
        }
        ring.slot_bytes += static_cast<uint32_t>(link.parcel_bytes());
        ring.slots = std::max(ring.slots, static_cast<uint32_t>(std::min(wanted, link.parcels())));
      }
    }
    return stops;
  }

  /// The stops of a bundle, in its order.
  static std::vector<const Stop*> stops_of(const Bundle& bundle, const std::vector<Stop>& stops) {
    std::vector<const Stop*> found;
    for (const Stop& stop : stops) {
      if (contains(bundle.edges, stop.edges.front())) found.push_back(&stop);
    }
    std::sort(found.begin(), found.end(),
              [](const Stop* a, const Stop* b) { return a->edges < b->edges; });
    return found;
  }

  /// Takes room for `stops`, and a channel for each of `ends`; or says what there is too little of.
  static const char* reserve(MemoryTileUse& use, std::vector<Stop>& stops,
                             std::vector<Bundle>& ends) {
    for (Stop& stop : stops) {
      stop.ring.offset = static_cast<uint32_t>(use.bytes);
      stop.ring.locks.first = use.locks;
      use.bytes += stop.ring.bytes();
      use.locks += stop.ring.locks.parties;
    }
    for (Bundle& end : ends) {
      Channel& channel = end.channels.front();
      const std::optional<int> number =
          use.take_channel(channel.direction, stops_of(end, stops).size());
      if (!number) return "DMA channels";
      channel.number = *number;
    }
    if (use.bytes > kMemoryTile.memory_bytes) return "bytes";
    if (use.locks > kMemoryTile.locks) return "locks";
    const size_t half = kMemoryTile.descriptors / 2;
    return std::max(use.descriptors[0], use.descriptors[1]) > half ? "DMA descriptors" : nullptr;
  }

  /// Sets up the nearest memory tile that has room. Returns its receiver for each of `senders`, and
  /// its sender for each of `receivers`. If it `stages`, it has the slots that the flows ask for.
  Result<Exchange> add_relay(std::span<const Bundle> senders, std::span<const Bundle> receivers,
                             bool stages) {
    std::vector<Stop> stops = find_stops(senders, receivers, stages);
    std::vector<Bundle> ends;
    for (const Bundle& sender : senders) {
      ends.push_back({sender.edges, {{.direction = Direction::kS2mm}}, sender.column});
    }
    for (const Bundle& receiver : receivers) {
      ends.push_back({receiver.edges, {{.direction = Direction::kMm2s}}, receiver.column});
    }
    const Tile tile = HEDDLE_TRY(choose_memory_tile(stops, ends));

    for (const Stop& stop : stops) design_.rings.push_back({tile, stop.ring});
    for (Bundle& end : ends) {
      Channel& channel = end.channels.front();
      channel.tile = tile;
      end.column = tile.column;
      const int party = channel.direction == Direction::kS2mm ? kFillingParty : kFirstDrainingParty;
      Batch batch;
      for (const Stop* stop : stops_of(end, stops)) {
        batch.moves.push_back(ring_move(tile, stop->ring, party));
        batch.moves.back().length_from = length_from_[stop->edges.front()];
      }
      design_.channels.push_back({channel, {std::move(batch)}});
    }
    const auto first_sender = ends.begin() + std::ssize(senders);
    return Exchange{{first_sender, ends.end()}, {ends.begin(), first_sender}};
  }

  Result<Tile> choose_memory_tile(std::vector<Stop>& stops, std::vector<Bundle>& ends) {
    std::vector<std::pair<int, int>> by_distance;
    for (int column = 0; column < traffic_.columns; ++column) {
      int distance = 0;
      for (const Bundle& end : ends) distance += std::abs(end.column - column);
      by_distance.emplace_back(distance, column);
    }
    std::sort(by_distance.begin(), by_distance.end());

    const char* lacking_nearest = nullptr;
    for (const auto& [distance, column] : by_distance) {
      MemoryTileUse use = memory_tiles_[column];
      const char* lacking = reserve(use, stops, ends);
      if (lacking == nullptr) {
        memory_tiles_[column] = use;
        return Tile{column, machine::kMemoryRow};
      }
      if (lacking_nearest == nullptr) lacking_nearest = lacking;
    }
    return no_room({by_distance.front().second, machine::kMemoryRow}, lacking_nearest, stops);
  }

  Error no_room(Tile nearest, const char* lacking, const std::vector<Stop>& stops) const {
    std::vector<std::string> holders;
    for (const auto& [tile, ring] : design_.rings) {
      if (tile == nearest) holders.push_back(ring.name);
    }
    std::vector<std::string> wanting;
    for (const Stop& stop : stops) wanting.push_back(stop.ring.name);
    return Error(traffic_.flow(stops.front().edges.front()).location,
                 "no memory tile has room to pass on {}: the nearest, {}, has too few {}{}",
                 list_names(wanting), nearest.text(), lacking,
                 holders.empty() ? "" : " left by " + list_names(holders))
        .hint("use fewer lanes, flows or staged slots, or smaller records");
  }

  const std::vector<Crew>& crews_;
  const Traffic& traffic_;
  Design& design_;
  /// By edge.
  std::vector<std::optional<uint32_t>> length_from_;
  std::map<size_t, Replay> replays_;
  std::array<MemoryTileUse, machine::kColumns> memory_tiles_{};
};

}  // namespace

Status build_network(const Partition& partition, const Traffic& traffic, Design& design) {
  return NetworkBuilder(partition, traffic, design).run();
}

}  // namespace heddle::xdna
