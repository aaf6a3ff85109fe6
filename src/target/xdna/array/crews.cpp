#include "target/xdna/array/crews.h"

#include <algorithm>

#include "target/xdna/array/reach.h"

namespace heddle::xdna {
namespace {

using Kind = ir::Node::Kind;

constexpr int kComputeTiles = machine::kColumns * machine::kComputeRows;
constexpr size_t kMaxNodes = 256;

Status check_flow(const ir::Flow& flow) {
  if (flow.lanes > kComputeTiles) {
    return Error(flow.location, "'{}' has {} lanes, but the array has only {} compute tiles",
                 flow.name, flow.lanes, kComputeTiles);
  }
  if (flow.record_bytes > kCoreMemoryBytes) {
    return Error(flow.location,
                 "a record of '{}' has {} bytes, but a tile has only {} bytes of data memory",
                 flow.name, flow.record_bytes, kCoreMemoryBytes)
        .hint("use more and smaller records");
  }
  return {};
}

class CrewFormer {
 public:
  explicit CrewFormer(const ir::Pipeline& pipeline)
      : pipeline_(pipeline), flows_(pipeline.flows.size()) {}

  Result<Partition> run(Joining joining) {
    const std::vector<const ir::Node*> nodes = find_live_nodes();
    if (nodes.size() > kMaxNodes) {
      return Error(nodes[kMaxNodes]->location,
                   "a pipeline may have at most {} sources, stages and writes", kMaxNodes);
    }
    for (const ir::Node* node : nodes) {
      for (const size_t flow : node->outputs) HEDDLE_TRY(check_flow(pipeline_.flows[flow]));
      enlist(*node);
    }
    HEDDLE_TRY(fit_on_array(joining));
    for (const ir::Node* node : nodes) HEDDLE_TRY(connect(*node));
    for (Crew& crew : crews()) {
      crew.name = name_of(crew);
      HEDDLE_TRY(number_locks(crew));
    }
    return std::move(partition_);
  }

 private:
  struct FlowState {
    const ir::Node* producer = nullptr;
    int consumers = 0;
    /// The producer's, if that is on a tile.
    size_t ring = 0;
  };

  std::vector<Crew>& crews() { return partition_.crews; }

  std::vector<const ir::Node*> find_live_nodes() {
    std::vector<const ir::Node*> live;
    for (auto node = pipeline_.nodes.rbegin(); node != pipeline_.nodes.rend(); ++node) {
      bool is_live = node->kind == Kind::kWrite;
      for (const size_t flow : node->outputs) {
        flows_[flow].producer = &*node;
        is_live |= flows_[flow].consumers > 0;
      }
      if (!is_live) continue;
      for (const size_t flow : node->inputs) ++flows_[flow].consumers;
      live.push_back(&*node);
    }
    std::reverse(live.begin(), live.end());
    return live;
  }

  /// The crew that runs `node`, and its step there. Null for a node of the host's.
  std::pair<Crew*, Step*> find_step(const ir::Node& node) {
    for (Crew& crew : crews()) {
      for (Step& step : crew.steps) {
        if (step.node == &node) return {&crew, &step};
      }
    }
    return {};
  }

  void enlist(const ir::Node& node) {
    if (node.kind == Kind::kStage || node.kind == Kind::kReduce) {
      crews().push_back({.lanes = static_cast<int>(node.lanes),
                         .calls = node.calls,
                         .steps = {{.node = &node, .calls = node.calls}}});
    } else if (node.kind == Kind::kFold) {
      const ir::Flow& input = pipeline_.flows[node.inputs[0]];
      Crew* crew = find_step(*flows_[node.inputs[0]].producer).first;
      if (crew == nullptr) {
        crew = &crews().emplace_back(
            Crew{.lanes = static_cast<int>(input.lanes), .calls = input.records});
      }
      crew->steps.push_back({.node = &node, .calls = input.records});
    }
  }

  static bool can_join(const Crew& a, const Crew& b) {
    const ir::Node& first = *a.steps.front().node;
    const ir::Node& second = *b.steps.front().node;
    const bool same_workers = first.kind == Kind::kFold || second.kind == Kind::kFold
                                  ? a.lanes == b.lanes
                                  : first.group == second.group;
    // Each stage is promised globals of its own.
    return same_workers && std::max(a.calls, b.calls) % std::min(a.calls, b.calls) == 0 &&
           !find_reach(a.workers()).shares_writable_global(find_reach(b.workers()));
  }

  /// Joins the two crews that are nearest in the pipeline and have the fewest steps.
  bool join_two_crews() {
    std::optional<std::array<size_t, 3>> best;  // Steps, distance, first crew.
    for (size_t a = 0; a < crews().size(); ++a) {
      for (size_t b = a + 1; b < crews().size(); ++b) {
        const std::array choice{crews()[a].steps.size() + crews()[b].steps.size(), b - a, a};
        if ((!best || choice < *best) && can_join(crews()[a], crews()[b])) best = choice;
      }
    }
    if (!best) return false;
    const auto [steps, distance, first] = *best;
    Crew& kept = crews()[first];
    const auto gone = crews().begin() + static_cast<ptrdiff_t>(first + distance);
    kept.calls = std::max(kept.calls, gone->calls);
    kept.steps.insert(kept.steps.end(), gone->steps.begin(), gone->steps.end());
    std::sort(kept.steps.begin(), kept.steps.end(),
              [](const Step& a, const Step& b) { return a.node < b.node; });
    crews().erase(gone);
    return true;
  }

  int64_t tiles() {
    int64_t count = 0;
    for (const Crew& crew : crews()) count += crew.lanes;
    return count;
  }

  Status fit_on_array(Joining joining) {
    while ((joining == Joining::kAlways || tiles() > kComputeTiles) && join_two_crews()) {
    }
    if (tiles() <= kComputeTiles) return {};
    Error error(crews().back().location(),
                "the pipeline needs {} compute tiles, but the array has {}", tiles(),
                kComputeTiles);
    for (const Crew& crew : crews()) {
      error = std::move(error).note(crew.location(),
                                    fmt::format("'{}' takes {}", name_of(crew), crew.lanes));
    }
    return std::move(error).hint("use fewer lanes, or put stages on one group to share tiles");
  }

  static size_t add_ring(Crew& crew, Ring ring) {
    crew.rings.push_back(std::move(ring));
    return crew.rings.size() - 1;
  }

  static Ring local_ring(const ir::Flow& flow) {
    return {.name = flow.name, .slot_bytes = static_cast<uint32_t>(flow.record_bytes)};
  }

  /// Makes a DMA channel a party of a ring.
  Result<Link::End> open_to_dma(Crew& crew, size_t ring_index, const ir::Flow& flow, int party) {
    const int64_t slots = std::min(flow.capacity, flow.records);
    if (slots > machine::kMaxLockValue) {
      return Error(flow.location, "'{}' asks for {} slots, but a lock counts only to {}", flow.name,
                   slots, machine::kMaxLockValue);
    }
    Ring& ring = crew.rings[ring_index];
    ring.slots = static_cast<uint32_t>(slots);
    ring.locks.parties = std::max(party + 1, 2);
    const auto crew_index = static_cast<size_t>(&crew - crews().data());
    return Link::End{.crew = crew_index, .ring = ring_index, .party = party};
  }

  /// A link from the producer of a flow, which has no other end yet.
  Result<Link> link_from(const ir::Node& consumer, size_t operand) {
    const size_t flow_index = consumer.inputs[operand];
    const ir::Flow& flow = pipeline_.flows[flow_index];
    const FlowState& state = flows_[flow_index];
    if (flow.record_bytes % 4 != 0) {
      return Error(flow.location, "a record of '{}' has {} bytes, but DMA moves whole 32-bit words",
                   flow.name, flow.record_bytes)
          .hint(fmt::format("pad it to {} bytes", align_up(flow.record_bytes, 4)));
    }
    Link link{.flow = &flow, .consumer = &consumer, .is_gathered = operand < consumer.gathered};
    if (Crew* crew = find_step(*state.producer).first) {
      const int party = std::max(crew->rings[state.ring].locks.parties, kFirstDrainingParty);
      link.from = HEDDLE_TRY(open_to_dma(*crew, state.ring, flow, party));
      if (link.is_gathered)
        crew->rings[state.ring].locks.parties += static_cast<int>(consumer.lanes) - 1;
    } else {
      link.from.window = &state.producer->window;
      link.is_broadcast = state.producer->kind == Kind::kBroadcast && !link.is_gathered;
    }
    return link;
  }

  /// Returns the ring in which `node` finds its input number `operand`.
  Result<size_t> connect_input(Crew& crew, const ir::Node& node, size_t operand) {
    const ir::Flow& flow = pipeline_.flows[node.inputs[operand]];
    const FlowState& state = flows_[node.inputs[operand]];
    const bool is_gathered = operand < node.gathered;
    const auto [source_crew, source_step] = find_step(*state.producer);
    if (source_crew == &crew && (!is_gathered || crew.lanes == 1)) {
      if (state.consumers == 1) return state.ring;
      const size_t copy = add_ring(crew, local_ring(flow));
      source_step->copies.push_back({state.ring, copy});
      return copy;
    }

    Link link = HEDDLE_TRY(link_from(node, operand));
    const size_t ring = add_ring(crew, local_ring(flow));
    if (is_gathered) crew.rings[ring].slot_bytes *= static_cast<uint32_t>(flow.lanes);
    link.to = HEDDLE_TRY(open_to_dma(crew, ring, flow, kFillingParty));
    partition_.links.push_back(link);
    return ring;
  }

  Status connect(const ir::Node& node) {
    if (node.kind == Kind::kWrite) {
      Link link = HEDDLE_TRY(link_from(node, 0));
      link.to.window = &node.window;
      partition_.links.push_back(link);
    }
    const auto [crew, step] = find_step(node);
    if (crew == nullptr) return {};
    for (size_t operand = 0; operand < node.inputs.size(); ++operand) {
      const size_t ring = HEDDLE_TRY(connect_input(*crew, node, operand));
      step->inputs.push_back(ring);
    }
    for (const size_t flow : node.outputs) {
      flows_[flow].ring = add_ring(*crew, local_ring(pipeline_.flows[flow]));
      step->outputs.push_back(flows_[flow].ring);
    }
    return {};
  }

  static std::string name_of(const Crew& crew) {
    std::string name;
    for (const Step& step : crew.steps) {
      if (!name.empty()) name += '+';
      name += step.node->kind == Kind::kFold ? "fold" : step.node->worker->name_text();
    }
    return name;
  }

  static Status number_locks(Crew& crew) {
    constexpr int kLocks = machine::resources(machine::TileKind::kCompute).locks;
    int count = 0;
    std::vector<std::string> holders;
    for (Ring& ring : crew.rings) {
      ring.locks.first = count;
      count += ring.locks.parties;
      if (ring.locks.parties > 0) holders.push_back(ring.name);
    }
    if (count <= kLocks) return {};
    return Error(crew.location(), "'{}' needs {} locks, for {}, but a tile has {}", crew.name,
                 count, list_names(holders), kLocks)
        .hint("put several flows into one record");
  }

  const ir::Pipeline& pipeline_;
  std::vector<FlowState> flows_;
  Partition partition_;
};

}  // namespace

std::vector<const ir::Function*> Crew::workers() const {
  std::vector<const ir::Function*> functions;
  for (const Step& step : steps) {
    if (step.node->worker != nullptr) functions.push_back(step.node->worker);
  }
  return functions;
}

Result<Partition> form_crews(const ir::Pipeline& pipeline, Joining joining) {
  return CrewFormer(pipeline).run(joining);
}

}  // namespace heddle::xdna
