#include "target/xdna/array/wiring.h"

#include <algorithm>

#include "target/xdna/array/reach.h"

namespace heddle::xdna {
namespace {

using Kind = ir::Node::Kind;

Status check_slots(const ir::Flow& flow, int64_t slots) {
  if (slots <= machine::kMaxLockValue) return {};
  return Error(flow.location, "'{}' asks for {} slots, but a lock counts only to {}", flow.name,
               slots, machine::kMaxLockValue);
}

Status number_locks(Crew& crew) {
  constexpr int kLocks = machine::resources(machine::TileKind::kCompute).locks;
  int count = 0;
  std::vector<std::string> holders;
  for (Ring& ring : crew.rings) {
    ring.locks.first = count;
    count += ring.locks.parties;
    if (ring.locks.parties > 0) holders.push_back(ring.name);
  }
  if (count <= kLocks) return {};
  return Error(crew.location(), "'{}' needs {} locks, for {}, but a tile has {}", crew.name, count,
               list_names(holders), kLocks)
      .hint("use fewer flows: put several into one record");
}

/// If the crew's workers take launch arguments, its first ring holds those.
void add_launch_values(Crew& crew) {
  Ring ring{.name = "(launch arguments)"};
  for (const ir::Node* node : crew.nodes) {
    for (const ir::Scalar& scalar : node->scalars) {
      if (!scalar.parameter || std::ranges::count(ring.launch_values, *scalar.parameter) > 0)
        continue;
      ring.launch_values.push_back(*scalar.parameter);
      ring.slot_bytes += kLaunchValueBytes;
    }
  }
  if (ring.slot_bytes > 0) crew.rings.push_back(std::move(ring));
}

/// Whether `node` leaves its input number `operand` as it finds it.
bool keeps_input(const ir::Pipeline& pipeline, const ir::Node& node, size_t operand) {
  if (node.kind == Kind::kFold) return true;
  size_t buffers_before = operand;
  if (node.gathered > 0)
    buffers_before += node.gathered * (pipeline.flows[node.inputs[0]].lanes - 1);
  for (const ir::Value parameter : node.worker->parameters()) {
    if (!node.worker->type(parameter).is_number() && buffers_before-- == 0) {
      return is_only_read(*node.worker, parameter);
    }
  }
  return false;
}

class Wiring {
 public:
  Wiring(const ir::Pipeline& pipeline, Roster roster, const Strategy& strategy)
      : pipeline_(pipeline),
        roster_(std::move(roster)),
        strategy_(strategy),
        origins_(pipeline.flows.size()) {}

  Result<Partition> run() {
    for (Crew& crew : roster_.crews) add_launch_values(crew);
    for (const ir::Node* node : roster_.nodes) {
      if (node->kind == Kind::kWrite) {
        HEDDLE_TRY(connect_write(*node));
      } else if (const std::optional<size_t> crew = roster_.crew_of(*node)) {
        HEDDLE_TRY(add_step(*crew, *node));
      }
    }
    for (Crew& crew : roster_.crews) HEDDLE_TRY(number_locks(crew));
    for (const Link& link : links_) {
      HEDDLE_TRY(check_slots(*link.flow, std::min(link.flow->staged_capacity, link.parcels())));
    }
    std::stable_partition(links_.begin(), links_.end(), [](const Link& link) {
      return link.from.is_host() && link.from.host->period() > 1;
    });
    return Partition{std::move(roster_.crews), std::move(links_), strategy_.idle_shim_channels};
  }

 private:
  /// Where a step leaves a flow.
  struct Origin {
    Port port;
    size_t step = 0;
  };

  Ring& ring_of(Port port) { return roster_.crews[port.crew].rings[port.ring]; }

  Port add_ring(size_t crew, const ir::Flow& flow, int64_t slot_bytes, int64_t period = 1) {
    std::vector<Ring>& rings = roster_.crews[crew].rings;
    rings.push_back({.name = flow.name, .slot_bytes = static_cast<uint32_t>(slot_bytes)});
    return {crew, rings.size() - 1, period};
  }

  /// Makes a DMA channel or another core a party of a ring.
  Result<Link::End> open_to(int party, Port port, const ir::Flow& flow, int64_t parcels) {
    const int64_t slots = std::min(flow.capacity, parcels);
    HEDDLE_TRY(check_slots(flow, slots));
    Ring& ring = ring_of(port);
    ring.slots = static_cast<uint32_t>(slots);
    ring.locks.parties = std::max(party + 1, 2);
    return Link::End{.crew = port.crew, .ring = port.ring, .party = party};
  }

  /// Adds a party that drains a flow from the ring of its producer.
  Result<Link::End> drain(size_t flow) {
    const Port port = origins_[flow]->port;
    const int party = std::max(ring_of(port).locks.parties, kFirstDrainingParty);
    return open_to(party, port, pipeline_.flows[flow], pipeline_.flows[flow].records);
  }

  /// Where a later step on the producer's own tile finds a flow.
  Port take_locally(size_t flow) {
    const auto [port, step] = *origins_[flow];
    if (roster_.flows[flow].consumers == 1) return {port.crew, port.ring};
    const Port copy =
        add_ring(port.crew, pipeline_.flows[flow], pipeline_.flows[flow].record_bytes);
    roster_.crews[port.crew].steps[step].copies.push_back({port, copy});
    return copy;
  }

  Result<Link::End> read_from_host(size_t flow, FarEnd far_end) {
    const ir::Window& window = roster_.flows[flow].producer->window;
    return Link::End{HEDDLE_TRY(plan_host_access(pipeline_.flows[flow], window, far_end))};
  }

  Result<Port> connect_input(size_t crew, const ir::Node& node, size_t operand) {
    const size_t flow = node.inputs[operand];
    if (!origins_[flow]) return link_input(crew, node, operand);
    const Port origin = origins_[flow]->port;
    const Crew& own = roster_.crews[crew];
    if (origin.crew == crew && (operand >= node.gathered || own.lanes == 1)) {
      return take_locally(flow);
    }
    const bool is_neighbour = own.above == origin.crew || own.below == origin.crew;
    if (is_neighbour && roster_.can_borrow(pipeline_, node, operand)) {
      HEDDLE_TRY(drain(flow));
      return Port{origin.crew, origin.ring};
    }
    return link_input(crew, node, operand);
  }

  Result<Port> link_input(size_t crew, const ir::Node& node, size_t operand) {
    const size_t index = node.inputs[operand];
    const ir::Flow& flow = pipeline_.flows[index];
    Link link{.flow = &flow, .consumer = &node, .is_gathered = operand < node.gathered};
    link.is_multicast = link.is_gathered && node.lanes > 1 && strategy_.sends_once;
    if (origins_[index]) {
      link.from = HEDDLE_TRY(drain(index));
      if (link.is_gathered && !link.is_multicast) {
        ring_of(origins_[index]->port).locks.parties += static_cast<int>(node.lanes) - 1;
      }
    } else {
      const bool keeps = strategy_.sends_once && !link.is_gathered &&
                         repeats_records(roster_.flows[index].producer->window) &&
                         keeps_input(pipeline_, node, operand);
      link.from =
          HEDDLE_TRY(read_from_host(index, {.is_slot = !link.is_gathered, .keeps_records = keeps}));
    }
    const Port port =
        add_ring(crew, flow, link.parcel_bytes() * (link.is_gathered ? flow.lanes : 1),
                 flow.records / link.parcels());
    link.to = HEDDLE_TRY(open_to(kFillingParty, port, flow, link.parcels()));
    links_.push_back(link);
    if (!link.from.is_host() || !link.from.host->is_packed) return port;

    const Port single = add_ring(crew, flow, flow.record_bytes);
    roster_.crews[crew].steps.push_back(
        {Step::Kind::kUnpack, &node, flow.records, {port}, {single}});
    return single;
  }

  Status add_step(size_t crew, const ir::Node& node) {
    Step step{node.kind == Kind::kFold ? Step::Kind::kFold : Step::Kind::kCall, &node,
              pipeline_.flows[node.inputs[0]].records};
    for (size_t operand = 0; operand < node.inputs.size(); ++operand) {
      step.inputs.push_back(HEDDLE_TRY(connect_input(crew, node, operand)));
    }
    std::vector<Step>& steps = roster_.crews[crew].steps;
    for (const size_t index : node.outputs) {
      const ir::Flow& flow = pipeline_.flows[index];
      step.outputs.push_back(add_ring(crew, flow, flow.record_bytes, step.calls / flow.records));
      origins_[index] = {step.outputs.back(), steps.size()};
    }
    steps.push_back(std::move(step));
    return {};
  }

  Status connect_write(const ir::Node& node) {
    const size_t index = node.inputs[0];
    const ir::Flow& flow = pipeline_.flows[index];
    Link link{.flow = &flow, .consumer = &node};
    link.to.host = HEDDLE_TRY(plan_host_access(
        flow, node.window, {.is_source = true, .is_slot = origins_[index].has_value()}));
    if (!origins_[index]) {
      link.from = HEDDLE_TRY(read_from_host(index, {}));
    } else if (link.to.host->is_packed) {
      const Port single = take_locally(index);
      const Port parcel = add_ring(single.crew, flow, link.parcel_bytes(), link.to.host->period());
      roster_.crews[single.crew].steps.push_back(
          {Step::Kind::kPack, &node, flow.records, {single}, {parcel}});
      link.from = HEDDLE_TRY(open_to(kFirstDrainingParty, parcel, flow, link.parcels()));
    } else {
      link.from = HEDDLE_TRY(drain(index));
    }
    links_.push_back(std::move(link));
    return {};
  }

  const ir::Pipeline& pipeline_;
  Roster roster_;
  const Strategy& strategy_;
  /// By flow; none for one that comes from the host.
  std::vector<std::optional<Origin>> origins_;
  std::vector<Link> links_;
};

}  // namespace

Result<Partition> wire(const ir::Pipeline& pipeline, Roster roster, const Strategy& strategy) {
  return Wiring(pipeline, std::move(roster), strategy).run();
}

}  // namespace heddle::xdna
