#include "target/xdna/array/crews.h"

#include <algorithm>
#include <array>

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

std::string name_of(const Crew& crew) {
  std::string name;
  for (const ir::Node* node : crew.nodes) {
    if (!name.empty()) name += '+';
    name += node->kind == Kind::kFold ? "fold" : node->worker->name_text();
  }
  return name;
}

int count_tiles(std::span<const Crew> crews) {
  int count = 0;
  for (const Crew& crew : crews) count += crew.lanes;
  return count;
}

class CrewFormer {
 public:
  explicit CrewFormer(const ir::Pipeline& pipeline)
      : pipeline_(pipeline), roster_(find_live_nodes(pipeline)) {}

  Result<Roster> run(const Strategy& strategy) {
    if (roster_.nodes.size() > kMaxNodes) {
      return Error(roster_.nodes[kMaxNodes]->location,
                   "a pipeline may have at most {} sources, stages and writes", kMaxNodes);
    }
    for (const ir::Node* node : roster_.nodes) {
      for (const size_t flow : node->outputs) HEDDLE_TRY(check_flow(pipeline_.flows[flow]));
      enlist(*node);
    }
    while ((strategy.joins_stages || count_tiles(crews()) > kComputeTiles) && join_two_crews()) {
    }
    for (Crew& crew : crews()) crew.name = name_of(crew);
    if (count_tiles(crews()) > kComputeTiles) return too_many_tiles();
    for (const ir::Node* node : roster_.nodes) {
      for (size_t operand = 0; strategy.stacks_crews && operand < node->inputs.size(); ++operand) {
        if (roster_.can_borrow(pipeline_, *node, operand))
          stack(producer_of(*node, operand), *node);
      }
    }
    return std::move(roster_);
  }

 private:
  std::vector<Crew>& crews() { return roster_.crews; }

  const ir::Node& producer_of(const ir::Node& node, size_t operand) const {
    return *roster_.flows[node.inputs[operand]].producer;
  }

  void enlist(const ir::Node& node) {
    if (node.kind != Kind::kStage && node.kind != Kind::kReduce && node.kind != Kind::kFold) return;
    const auto feeder =
        node.kind == Kind::kFold ? roster_.crew_of(producer_of(node, 0)) : std::nullopt;
    if (feeder) return crews()[*feeder].nodes.push_back(&node);
    crews().push_back({.lanes = static_cast<int>(node.lanes),
                       .calls = pipeline_.flows[node.inputs[0]].records,
                       .nodes = {&node}});
  }

  static bool can_join(const Crew& a, const Crew& b) {
    const ir::Node& first = *a.nodes.front();
    const ir::Node& second = *b.nodes.front();
    const bool same_workers = first.kind == Kind::kFold || second.kind == Kind::kFold
                                  ? a.lanes == b.lanes
                                  : first.group == second.group;
    // Each stage is promised globals of its own.
    return same_workers && std::max(a.calls, b.calls) % std::min(a.calls, b.calls) == 0 &&
           !find_reach(a.workers()).shares_writable_global(find_reach(b.workers()));
  }

  /// Joins the two crews that are nearest in the pipeline and have the fewest stages.
  bool join_two_crews() {
    std::optional<std::array<size_t, 3>> best;  // Stages, distance, first crew.
    for (size_t a = 0; a < crews().size(); ++a) {
      for (size_t b = a + 1; b < crews().size(); ++b) {
        const std::array choice{crews()[a].nodes.size() + crews()[b].nodes.size(), b - a, a};
        if ((!best || choice < *best) && can_join(crews()[a], crews()[b])) best = choice;
      }
    }
    if (!best) return false;
    const auto [stages, distance, first] = *best;
    Crew& kept = crews()[first];
    const auto gone = crews().begin() + static_cast<ptrdiff_t>(first + distance);
    kept.calls = std::max(kept.calls, gone->calls);
    kept.nodes.insert(kept.nodes.end(), gone->nodes.begin(), gone->nodes.end());
    std::sort(kept.nodes.begin(), kept.nodes.end());
    crews().erase(gone);
    return true;
  }

  Error too_many_tiles() {
    Error error(crews().back().location(),
                "the pipeline needs {} compute tiles, but the array has {}", count_tiles(crews()),
                kComputeTiles);
    for (const Crew& crew : crews()) {
      error = std::move(error).note(crew.location(),
                                    fmt::format("'{}' takes {}", crew.name, crew.lanes));
    }
    return std::move(error).hint("use fewer lanes, or put stages on one group to share tiles");
  }

  /// Puts the consumer's stack on top of the producer's, if the array still holds them all.
  void stack(const ir::Node& producer, const ir::Node& consumer) {
    const size_t lower = *roster_.crew_of(producer);
    const size_t upper = *roster_.crew_of(consumer);
    size_t lowest = lower;
    while (crews()[lowest].below) lowest = *crews()[lowest].below;
    if (crews()[lower].above || crews()[upper].below || lowest == upper) return;
    // These two can share a program, but not if one has its input in another tile.
    if (crews()[lower].workers() == crews()[upper].workers()) return;

    crews()[lower].above = upper;
    crews()[upper].below = lower;
    if (stack_height(crews(), lowest) > machine::kComputeRows ||
        columns_needed(crews()) > machine::kColumns) {
      crews()[lower].above = crews()[upper].below = std::nullopt;
    }
  }

  const ir::Pipeline& pipeline_;
  Roster roster_;
};

}  // namespace

std::vector<const ir::Function*> Crew::workers() const {
  std::vector<const ir::Function*> functions;
  for (const ir::Node* node : nodes) {
    if (node->worker != nullptr) functions.push_back(node->worker);
  }
  return functions;
}

std::optional<size_t> Roster::crew_of(const ir::Node& node) const {
  for (size_t crew = 0; crew < crews.size(); ++crew) {
    if (std::ranges::count(crews[crew].nodes, &node) > 0) return crew;
  }
  return std::nullopt;
}

bool Roster::can_borrow(const ir::Pipeline& pipeline, const ir::Node& consumer,
                        size_t operand) const {
  const size_t flow = consumer.inputs[operand];
  const std::optional<size_t> from = crew_of(*flows[flow].producer);
  const std::optional<size_t> to = crew_of(consumer);
  // A worker may overwrite its input, so it must be the only consumer.
  return from && to && from != to && flows[flow].consumers == 1 &&
         pipeline.flows[flow].staged_capacity == 0 &&
         (operand >= consumer.gathered || (crews[*from].lanes == 1 && crews[*to].lanes == 1));
}

Roster find_live_nodes(const ir::Pipeline& pipeline) {
  Roster roster;
  roster.flows.resize(pipeline.flows.size());
  for (auto node = pipeline.nodes.rbegin(); node != pipeline.nodes.rend(); ++node) {
    bool is_live = node->kind == Kind::kWrite;
    for (const size_t flow : node->outputs) {
      roster.flows[flow].producer = &*node;
      is_live |= roster.flows[flow].consumers > 0;
    }
    if (!is_live) continue;
    for (const size_t flow : node->inputs) ++roster.flows[flow].consumers;
    roster.nodes.push_back(&*node);
  }
  std::reverse(roster.nodes.begin(), roster.nodes.end());
  return roster;
}

Result<Roster> form_crews(const ir::Pipeline& pipeline, const Strategy& strategy) {
  return CrewFormer(pipeline).run(strategy);
}

int stack_height(std::span<const Crew> crews, size_t lowest) {
  int height = 1;
  for (auto next = crews[lowest].above; next; next = crews[*next].above) ++height;
  return height;
}

int columns_needed(std::span<const Crew> crews) {
  // Stacks of two pair up, taller ones take a column each, and single tiles fill any gap.
  static_assert(machine::kComputeRows == 4);
  int half_columns = 0;
  for (size_t crew = 0; crew < crews.size(); ++crew) {
    if (!crews[crew].below)
      half_columns += crews[crew].lanes * std::min(stack_height(crews, crew) - 1, 2);
  }
  return static_cast<int>(
      std::max(divide_up(half_columns, 2), divide_up(count_tiles(crews), machine::kComputeRows)));
}

}  // namespace heddle::xdna
