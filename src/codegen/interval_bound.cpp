#include "codegen/interval_bound.h"

#include <algorithm>
#include <bit>
#include <climits>
#include <utility>

#include "support/bits.h"

namespace heddle::codegen {
namespace {

constexpr uint32_t kNoEdge = ~uint32_t{0};

int count_held(const Variant& variant, ResourceSet resources) {
  int count = 0;
  for (int cycle = 0; cycle < variant.held_cycles; ++cycle) {
    for (ResourceSet set = variant.held[cycle] & resources; set != 0; set &= set - 1) ++count;
  }
  return count;
}

/// The cycles in which the nodes must hold one of `resources`, whichever variants they take.
/// `usable` has, for each node, all that any of its variants holds.
int count_demand(std::span<const Node> nodes, std::span<const ResourceSet> usable,
                 ResourceSet resources) {
  int demand = 0;
  for (size_t node = 0; node < nodes.size(); ++node) {
    if ((usable[node] & resources) == 0) continue;
    int least = INT_MAX;
    for (const Variant* variant : nodes[node].variants) {
      least = std::min(least, count_held(*variant, resources));
    }
    demand += least;
  }
  return demand;
}

/// The cycles in which `resource` must be free, for the sake of the nodes that avoid it.
int count_avoiding(const Machine& machine, std::span<const Node> nodes, ResourceSet resource) {
  std::array<int, 64> by_slot{};
  for (const Node& node : nodes) {
    if (node.variants.size() != 1 || (node.timing().avoided & resource) == 0) continue;
    ++by_slot[std::countr_zero(node.timing().held[0] & machine.slots)];
  }
  return *std::max_element(by_slot.begin(), by_slot.end());
}

struct ResourceBound {
  int cycles = 1;
  ResourceSet resources = 0;
};

ResourceBound find_resource_bound(const Machine& machine, std::span<const Node> nodes) {
  // Each resource alone, and each set of slots among which some instruction can choose.
  std::vector<ResourceSet> sets;
  std::vector<ResourceSet> usable;
  ResourceSet used = 0;
  ResourceSet avoided = 0;
  for (const Node& node : nodes) {
    ResourceSet choices = 0;
    ResourceSet own = 0;
    for (const Variant* variant : node.variants) {
      choices |= variant->held[0] & machine.slots;
      for (const ResourceSet held : variant->held) own |= held;
    }
    used |= usable.emplace_back(own);
    avoided |= node.timing().avoided;
    if (std::find(sets.begin(), sets.end(), choices) == sets.end()) sets.push_back(choices);
  }
  // Of equal bounds, the first is reported: a single slot, if there is one.
  for (; used != 0; used &= used - 1) sets.insert(sets.begin(), used & -used);

  ResourceBound bound;
  for (const ResourceSet set : sets) {
    const bool is_avoided = (set & machine.slots) == 0 && (set & avoided) != 0;
    const int cycles = divide_up(count_demand(nodes, usable, set), std::popcount(set)) +
                       (is_avoided ? count_avoiding(machine, nodes, set) : 0);
    if (cycles > bound.cycles || bound.resources == 0) bound = {std::max(cycles, 1), set};
  }
  return bound;
}

std::vector<uint32_t> find_cycle(std::span<const Dependence> edges, std::span<const uint32_t> via) {
  std::vector<uint32_t> reached_from(via.size(), kNoEdge);
  for (uint32_t start = 0; start < via.size(); ++start) {
    uint32_t node = start;
    for (; via[node] != kNoEdge && reached_from[node] == kNoEdge; node = edges[via[node]].from) {
      reached_from[node] = start;
    }
    if (reached_from[node] != start) continue;
    std::vector<uint32_t> cycle = {via[node]};
    while (edges[cycle.back()].from != node) cycle.push_back(via[edges[cycle.back()].from]);
    return cycle;
  }
  return {};
}

}  // namespace

std::vector<Node> loop_nodes(const Function& function, Block& loop) {
  return make_nodes(function, std::span(loop.instructions).first(loop.instructions.size() - 1));
}

int resource_bound(const Machine& machine, std::span<const Node> nodes) {
  return find_resource_bound(machine, nodes).cycles;
}

Paths find_paths(std::span<const Dependence> edges, size_t nodes, int interval) {
  Paths paths{std::vector<int>(nodes)};
  std::vector<uint32_t> via(nodes, kNoEdge);
  for (bool changed = true; std::exchange(changed, false) && paths.overlong_cycle.empty();) {
    for (uint32_t index = 0; index < edges.size(); ++index) {
      const Dependence& edge = edges[index];
      const int cycle = paths.earliest[edge.from] + edge.distance(interval);
      if (cycle <= paths.earliest[edge.to]) continue;
      paths.earliest[edge.to] = cycle;
      via[edge.to] = index;
      changed = true;
    }
    if (changed) paths.overlong_cycle = find_cycle(edges, via);
  }
  return paths;
}

IntervalBound find_interval_bound(const Function& function, Block& loop) {
  const std::vector<Node> nodes = loop_nodes(function, loop);
  const ResourceBound busiest = find_resource_bound(function.machine, nodes);
  IntervalBound bound{busiest.cycles};
  for (ResourceSet set = busiest.resources; set != 0; set &= set - 1) {
    if (!bound.cause.empty()) bound.cause += " and ";
    bound.cause += function.machine.describe_resource(std::countr_zero(set));
  }

  std::vector<Dependence> flows = DependenceGraph(function, nodes, /*is_loop=*/true).edges();
  std::erase_if(flows, [](const Dependence& edge) { return edge.kind != Dependence::Kind::kFlow; });
  while (true) {
    const std::vector<uint32_t> cycle =
        find_paths(flows, nodes.size(), bound.cycles).overlong_cycle;
    if (cycle.empty()) return bound;
    int latency = 0;
    int trips = 0;
    bool is_through_memory = false;
    for (const uint32_t index : cycle) {
      latency += flows[index].latency;
      trips += flows[index].trips;
      is_through_memory |= flows[index].reg == kNoRegister;
    }
    bound = {int(divide_up(latency, trips)),
             is_through_memory ? "a recurrence through memory that may overlap" : "a recurrence"};
  }
}

}  // namespace heddle::codegen
