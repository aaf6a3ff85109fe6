#include "target/xdna/array/traffic.h"

#include <algorithm>
#include <array>
#include <climits>
#include <numeric>

namespace heddle::xdna {
namespace {

using machine::Direction;
using machine::Tile;

constexpr size_t kTileChannels = machine::resources(machine::TileKind::kCompute).channels;
constexpr size_t kShimChannels = machine::resources(machine::TileKind::kShim).channels;

/// The two directions of a worker's DMA.
enum Side : uint8_t { kInputs, kOutputs };
constexpr Side kSides[] = {kInputs, kOutputs};

const Link::End& near_end(const Link& link, Side side) {
  return side == kInputs ? link.to : link.from;
}
const Link::End& far_end(const Link& link, Side side) {
  return side == kInputs ? link.from : link.to;
}

/// The links, as indexes, that share a channel in every lane of a crew.
using LinkList = std::vector<size_t>;

/// For each lane, the first one that gets the same parcels. The switches copy its stream.
using Leaders = std::vector<int>;

size_t count_streams(const Leaders& leaders) {
  size_t count = 0;
  for (size_t lane = 0; lane < leaders.size(); ++lane)
    count += leaders[lane] == static_cast<int>(lane) ? 1 : 0;
  return count;
}

class TrafficPlanner {
 public:
  explicit TrafficPlanner(const Partition& partition)
      : crews_(partition.crews),
        links_(partition.links),
        shim_channels_(kShimChannels * machine::kColumns - partition.idle_shim_channels),
        offsets_(links_.size()) {
    for (size_t index = 0; index < links_.size(); ++index) {
      const Link& link = links_[index];
      for (int lane = 0; link.from.is_host() && lane < link.flow->lanes; ++lane) {
        offsets_[index].push_back(link.from.host->window->lane_offset(lane));
      }
    }
  }

  Result<Traffic> run(int least_columns) {
    size_t columns = std::max(least_columns, columns_needed(crews_));
    for (const Side side : kSides) {
      HEDDLE_TRY(share_tile_channels(side, /*spare_the_shims=*/false));
      if (wanted_shim_channels(side) > shim_channels_) {
        HEDDLE_TRY(share_tile_channels(side, /*spare_the_shims=*/true));
      }
      columns = std::max<size_t>(columns, divide_up(wanted_shim_channels(side), kShimChannels));
    }
    traffic_.columns = std::min<int>(static_cast<int>(columns), machine::kColumns);
    traffic_.tiles = place_workers(crews_, traffic_.columns);
    make_edges();
    for (const Side side : kSides) {
      make_worker_bundles(side);
      HEDDLE_TRY(share_shim_channels(side));
    }
    return std::move(traffic_);
  }

 private:
  /// A shim's bundle, while there may still be more of them than channels.
  struct HostBundle {
    Bundle bundle;
    /// How many workers it serves.
    int weight = 1;
    int64_t parcels = 0;
  };

  /// For the lanes at the near end of a channel that carries `list`.
  Leaders find_leaders(const LinkList& list, Side side) const {
    const Link& first = links_[list.front()];
    const Link::End& end = near_end(first, side);
    Leaders leaders(end.is_host() ? first.flow->lanes : crews_[end.crew].lanes);
    std::iota(leaders.begin(), leaders.end(), 0);
    const auto may_be_copied = [&](size_t i) {
      return links_[i].is_gathered ? links_[i].is_multicast : links_[i].from.is_host();
    };
    if (side == kOutputs || !std::ranges::all_of(list, may_be_copied)) return leaders;

    for (int& lane : leaders) {
      const auto reads_the_same = [&](int other) {
        return std::ranges::all_of(list, [&](size_t i) {
          return links_[i].is_multicast || offsets_[i][other] == offsets_[i][lane];
        });
      };
      int leader = 0;
      while (!reads_the_same(leader)) ++leader;
      lane = leader;
    }
    return leaders;
  }

  /// 0 if both lists have the same far end, so that sharing a channel costs nothing; 1 if a
  /// broadcast must then be read once for each lane; 2 if it takes a memory tile; none if their
  /// rates differ, or if a multicast would have to be sent again.
  std::optional<int> sharing_cost(const LinkList& a, const LinkList& b, Side side) const {
    const Link& first = links_[a.front()];
    if (first.parcels() != links_[b.front()].parcels()) return std::nullopt;
    const LinkList both = merged(a, b);
    const auto is_multicast = [&](size_t i) { return links_[i].is_multicast; };
    if (side == kInputs && std::ranges::any_of(both, is_multicast) &&
        count_streams(find_leaders(both, side)) > 1) {
      return std::nullopt;
    }
    for (const size_t index : both) {
      const Link::End& end = far_end(links_[index], side);
      const Link::End& first_end = far_end(first, side);
      if (end.is_host() != first_end.is_host() || end.crew != first_end.crew) return 2;
    }
    return find_leaders(a, side) == find_leaders(b, side) ? 0 : 1;
  }

  Status share_tile_channels(Side side, bool spare_the_shims) {
    channels_[side].assign(crews_.size(), {});
    for (size_t index = 0; index < links_.size(); ++index) {
      const Link::End& end = near_end(links_[index], side);
      if (!end.is_host()) channels_[side][end.crew].push_back({index});
    }
    for (size_t crew = 0; crew < crews_.size(); ++crew) {
      std::vector<LinkList>& lists = channels_[side][crew];
      while (join_cheapest(lists, side, spare_the_shims)) {
      }
      if (lists.size() <= kTileChannels) continue;
      std::vector<std::string> names;
      for (const LinkList& list : lists) names.push_back(links_[list.front()].flow->name);
      return Error(crews_[crew].location(),
                   "a tile has {} DMA channels each way, but {} of '{}' need one each, since their "
                   "sequences differ in length, or in which lanes get a record",
                   kTileChannels, list_names(names), crews_[crew].name)
          .hint("use fewer flows: put several into one record");
    }
    return {};
  }

  bool join_cheapest(std::vector<LinkList>& lists, Side side, bool spare_the_shims) const {
    if (lists.size() <= kTileChannels && !spare_the_shims) return false;
    std::optional<std::array<size_t, 4>> best;  // Cost, links, and the two lists.
    for (size_t a = 0; a < lists.size(); ++a) {
      for (size_t b = a + 1; b < lists.size(); ++b) {
        const std::optional<int> cost = sharing_cost(lists[a], lists[b], side);
        if (!cost) continue;
        const bool saves_shim = *cost == 0 && far_end(links_[lists[a].front()], side).is_host();
        if (lists.size() <= kTileChannels && !(spare_the_shims && saves_shim)) continue;
        const std::array choice{static_cast<size_t>(*cost), lists[a].size() + lists[b].size(), a,
                                b};
        if (!best || choice < *best) best = choice;
      }
    }
    if (!best) return false;
    const auto [cost, size, a, b] = *best;
    lists[a] = merged(lists[a], lists[b]);
    lists.erase(lists.begin() + static_cast<ptrdiff_t>(b));
    return true;
  }

  size_t wanted_shim_channels(Side side) const {
    size_t count = 0;
    for (size_t crew = 0; crew < crews_.size(); ++crew) {
      for (const LinkList& list : channels_[side][crew]) {
        const auto meets_host = [&](size_t i) { return far_end(links_[i], side).is_host(); };
        if (std::none_of(list.begin(), list.end(), meets_host)) continue;
        count += count_streams(find_leaders(list, side));
      }
    }
    for (const Link& link : links_) {
      if (link.from.is_host() && link.to.is_host()) count += link.flow->lanes;
    }
    return count;
  }

  void make_edges() {
    std::vector<Leaders> leaders(links_.size());
    for (const std::vector<LinkList>& lists : channels_[kInputs]) {
      for (const LinkList& list : lists) {
        const Leaders found = find_leaders(list, kInputs);
        for (const size_t link : list) leaders[link] = found;
      }
    }
    for (size_t index = 0; index < links_.size(); ++index) {
      const Link& link = links_[index];
      first_edges_.push_back(traffic_.edges.size());
      const int copies = link.is_gathered && !link.is_multicast ? crews_[link.to.crew].lanes : 1;
      for (int copy = 0; copy < copies; ++copy) {
        for (int lane = 0; lane < link.flow->lanes; ++lane) {
          if (!link.is_gathered && !link.to.is_host() && leaders[index][lane] != lane) continue;
          traffic_.edges.push_back({&link, lane, link.is_gathered ? copy : lane});
        }
      }
    }
    first_edges_.push_back(traffic_.edges.size());
  }

  EdgeList edges_of_lane(const LinkList& list, Side side, int lane) const {
    EdgeList edges;
    for (const size_t link : list) {
      for (size_t index = first_edges_[link]; index < first_edges_[link + 1]; ++index) {
        const Edge& edge = traffic_.edges[index];
        if ((side == kInputs ? edge.to_lane : edge.from_lane) == lane) edges.push_back(index);
      }
    }
    return edges;
  }

  std::vector<Bundle>& bundles_of(Side side) {
    return side == kInputs ? traffic_.receivers : traffic_.senders;
  }

  void make_worker_bundles(Side side) {
    std::vector<Bundle>& bundles = bundles_of(side);
    const Direction direction = side == kInputs ? Direction::kS2mm : Direction::kMm2s;
    for (size_t crew = 0; crew < crews_.size(); ++crew) {
      const std::vector<Tile>& tiles = traffic_.tiles[crew];
      int number = 0;
      for (const LinkList& list : channels_[side][crew]) {
        const Leaders leaders = find_leaders(list, side);
        for (int leader = 0; leader < crews_[crew].lanes; ++leader) {
          if (leaders[leader] != leader) continue;
          Bundle& bundle = bundles.emplace_back(Bundle{edges_of_lane(list, side, leader)});
          for (int lane = leader; lane < crews_[crew].lanes; ++lane) {
            if (leaders[lane] == leader)
              bundle.channels.push_back({tiles[lane], direction, number});
          }
          bundle.column = bundle.channels[bundle.channels.size() / 2].tile.column;
        }
        ++number;
      }
    }
  }

  /// One for each worker's channel that meets the host, and for each lane that meets no worker.
  std::vector<HostBundle> wanted_host_bundles(Side side) {
    std::vector<HostBundle> wanted;
    for (const Bundle& bundle : bundles_of(side)) {
      if (bundle.channels.front().tile.kind() != machine::TileKind::kCompute) continue;
      HostBundle host{{.column = bundle.column}, static_cast<int>(bundle.channels.size())};
      std::copy_if(
          bundle.edges.begin(), bundle.edges.end(), std::back_inserter(host.bundle.edges),
          [&](size_t edge) { return far_end(*traffic_.edges[edge].link, side).is_host(); });
      if (!host.bundle.edges.empty()) wanted.push_back(std::move(host));
    }
    for (size_t index = 0; index < traffic_.edges.size(); ++index) {
      const auto [link, lane, same_lane] = traffic_.edges[index];
      if (!link->from.is_host() || !link->to.is_host()) continue;
      const auto column = static_cast<int>(lane * int64_t{traffic_.columns} / link->flow->lanes);
      wanted.push_back({{.edges = {index}, .column = column}});
    }
    return wanted;
  }

  /// Joins the two bundles that serve the fewest workers and lie closest.
  static bool join_lightest(std::vector<HostBundle>& bundles) {
    int least = INT_MAX;
    std::pair<size_t, size_t> best;
    for (size_t a = 0; a < bundles.size(); ++a) {
      for (size_t b = a + 1; b < bundles.size(); ++b) {
        // A memory tile has just the channels for its own column, so distance costs more than size.
        const int cost = bundles[a].weight + bundles[b].weight +
                         3 * std::abs(bundles[a].bundle.column - bundles[b].bundle.column);
        if (cost >= least || bundles[a].parcels != bundles[b].parcels) continue;
        least = cost;
        best = {a, b};
      }
    }
    if (least == INT_MAX) return false;
    const auto [a, b] = best;
    bundles[a].bundle.edges = merged(bundles[a].bundle.edges, bundles[b].bundle.edges);
    bundles[a].weight += bundles[b].weight;
    bundles.erase(bundles.begin() + static_cast<ptrdiff_t>(b));
    return true;
  }

  Status share_shim_channels(Side side) {
    // Past this many, the shims' descriptors cannot suffice, and joining would take long.
    constexpr size_t kMostBundles = 256;
    std::vector<HostBundle> bundles = wanted_host_bundles(side);
    for (HostBundle& host : bundles) host.parcels = traffic_.parcels(host.bundle.edges.front());
    const size_t available = std::min(kShimChannels * traffic_.columns, shim_channels_);
    while (bundles.size() > available) {
      if (bundles.size() <= kMostBundles && join_lightest(bundles)) continue;
      EdgeList holders;
      for (const HostBundle& host : bundles) holders.push_back(host.bundle.edges.front());
      return Error(traffic_.flow(holders.back()).location,
                   "the shims have {} DMA channels each way, but {} need {}", available,
                   list_names(traffic_.flow_names(holders)), bundles.size())
          .hint("use fewer lanes, or put several flows into one record");
    }

    // Those that serve many workers go far anyway, so they choose last.
    std::stable_sort(bundles.begin(), bundles.end(),
                     [](const HostBundle& a, const HostBundle& b) { return a.weight < b.weight; });
    const Direction direction = side == kInputs ? Direction::kMm2s : Direction::kS2mm;
    std::array<size_t, machine::kColumns> taken{};
    for (int distance = 0; distance < traffic_.columns; ++distance) {
      for (auto& [bundle, weight, parcels] : bundles) {
        for (const int column : {bundle.column - distance, bundle.column + distance}) {
          if (!bundle.channels.empty() || column < 0 || column >= traffic_.columns ||
              taken[column] == kShimChannels) {
            continue;
          }
          bundle.channels = {
              {{column, machine::kShimRow}, direction, static_cast<int>(taken[column]++)}};
        }
      }
    }
    for (HostBundle& host : bundles) {
      bundles_of(side == kInputs ? kOutputs : kInputs).push_back(std::move(host.bundle));
    }
    return {};
  }

  const std::vector<Crew>& crews_;
  const std::vector<Link>& links_;
  /// The most that may be used in each direction.
  size_t shim_channels_;
  /// By link from the host, then by lane.
  std::vector<std::vector<int64_t>> offsets_;
  /// By side, crew and channel.
  std::array<std::vector<std::vector<LinkList>>, 2> channels_;
  /// By link.
  std::vector<size_t> first_edges_;
  Traffic traffic_;
};

}  // namespace

std::vector<std::string> Traffic::flow_names(const EdgeList& list) const {
  std::vector<std::string> names;
  for (const size_t edge : list) {
    const std::string& name = flow(edge).name;
    if (std::find(names.begin(), names.end(), name) == names.end()) names.push_back(name);
  }
  return names;
}

Result<Traffic> plan_traffic(const Partition& partition, int least_columns) {
  return TrafficPlanner(partition).run(least_columns);
}

EdgeList merged(const EdgeList& a, const EdgeList& b) {
  EdgeList both;
  std::merge(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(both));
  return both;
}

}  // namespace heddle::xdna
