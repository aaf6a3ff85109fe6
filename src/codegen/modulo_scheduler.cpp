#include "codegen/modulo_scheduler.h"

#include <algorithm>
#include <climits>
#include <optional>
#include <utility>

#include "codegen/interval_bound.h"
#include "codegen/reservations.h"

namespace heddle::codegen {
namespace {

/// How often, on average, each instruction may be placed before an attempt is given up.
constexpr size_t kPlacementsPerNode = 8;
constexpr int64_t kWordBytes = 4;

/// Makes the reader at the start of `edge` read a copy, which the next write does not disturb.
bool read_through_copy(Function& function, Block& loop, const Node& reader,
                       const Dependence& edge) {
  Instruction& instruction = *reader.instruction;
  if (edge.kind != Dependence::Kind::kOverwrite || is_physical(edge.reg)) return false;
  for (size_t i = 0; i < instruction.operands.size(); ++i) {
    if (instruction.operands[i] == edge.reg && reader.operation->tied_result(i) >= 0) return false;
  }
  const Register copy = function.add_register(function.class_of(edge.reg));
  std::replace(instruction.operands.begin(), instruction.operands.end(), edge.reg, copy);
  std::vector<Instruction> pieces;
  append_copy(function, pieces, copy, edge.reg, instruction.place);
  loop.instructions.insert(loop.instructions.begin() + (&instruction - loop.instructions.data()),
                           pieces.begin(), pieces.end());
  return true;
}

struct Placement {
  int cycle = -1;
  /// Null while the node is not placed.
  const Variant* variant = nullptr;
};

/// The order in which nodes are placed. The first `eager` go as early as they can, and the rest as
/// late as those already placed allow.
struct Order {
  std::vector<uint32_t> nodes;
  size_t eager;
};

/// Wide loads and stores that update one place, and so stall if they issue together: they meet in a
/// bank of memory.
struct BankRivals {
  std::vector<uint32_t> loads;
  std::vector<uint32_t> stores;
};

/// None if they are too many to take turns.
BankRivals find_bank_rivals(std::span<const Node> nodes, int interval) {
  const auto is_wide_store = [](const Node& node) {
    return node.operation->is(kStores) && node.access->base != 0 && node.bytes() > kWordBytes;
  };
  const auto model = std::find_if(nodes.begin(), nodes.end(), is_wide_store);
  BankRivals rivals;
  for (uint32_t node = 0; model != nodes.end() && node < nodes.size(); ++node) {
    const Access& access = *nodes[node].access;
    if (access.scope != model->access->scope || access.base != model->access->base) continue;
    (nodes[node].operation->is(kStores) ? rivals.stores : rivals.loads).push_back(node);
  }
  return std::ssize(rivals.loads) + std::ssize(rivals.stores) <= interval ? rivals : BankRivals();
}

class Attempt {
 public:
  Attempt(std::span<const Node> nodes, const DependenceGraph& graph, const Paths& paths,
          int interval, const BankRivals& rivals)
      : nodes_(nodes),
        rivals_(rivals),
        graph_(graph),
        paths_(paths),
        interval_(interval),
        table_(interval),
        placements_(nodes.size()),
        ranks_(nodes.size()) {}

  /// Empty on failure.
  std::vector<Placement> run(const Order& plan) {
    const std::vector<uint32_t>& order = plan.nodes;
    for (uint32_t rank = 0; rank < order.size(); ++rank) ranks_[order[rank]] = rank;
    for (size_t budget = kPlacementsPerNode * nodes_.size() + 1; budget > 0; --budget) {
      while (next_rank_ < order.size() && placements_[order[next_rank_]].variant) ++next_rank_;
      if (next_rank_ == order.size()) {
        return shift_to_start() ? std::move(placements_) : std::vector<Placement>();
      }
      const bool is_eager = next_rank_ < plan.eager;
      // Eager nodes leave room before them for the lazy ones.
      const int delay = is_eager && plan.eager < order.size() ? 2 * interval_ : 0;
      place(order[next_rank_], budget, delay, is_eager);
    }
    return {};
  }

 private:
  bool shift_to_start() {
    int first = INT_MAX;
    for (const Placement& placement : placements_) first = std::min(first, placement.cycle);
    for (int origin = first; origin > first - interval_; --origin) {
      const auto ends_loop_wrongly = [&](const Placement& placement) {
        return !placement.variant->may_end_loop && (placement.cycle - origin + 1) % interval_ == 0;
      };
      if (std::any_of(placements_.begin(), placements_.end(), ends_loop_wrongly)) continue;
      for (Placement& placement : placements_) placement.cycle -= origin;
      return true;
    }
    return false;
  }

  /// The placed node that `node` would meet in a bank, if there is one.
  std::optional<uint32_t> find_bank_rival(uint32_t node, int cycle) const {
    if (rivals_.loads.empty()) return {};
    const bool stores = nodes_[node].operation->is(kStores);
    if (!std::ranges::binary_search(stores ? rivals_.stores : rivals_.loads, node)) return {};
    for (const uint32_t other : stores ? rivals_.loads : rivals_.stores) {
      const Placement& placed = placements_[other];
      if (placed.variant && (placed.cycle - cycle) % interval_ == 0) return other;
    }
    return {};
  }

  const Variant* choose(uint32_t node, int cycle) const {
    const Variant* variant = table_.choose(nodes_[node].variants, cycle);
    return variant && !find_bank_rival(node, cycle) ? variant : nullptr;
  }

  /// The last free place from `earliest` on that no placed successor minds, if there is one.
  Placement find_late_place(uint32_t node, int earliest) const {
    int latest = INT_MAX;
    for (const uint32_t index : graph_.out_of(node)) {
      const Dependence& edge = graph_.edges()[index];
      if (!placements_[edge.to].variant) continue;
      latest = std::min(latest, placements_[edge.to].cycle - edge.distance(interval_));
    }
    if (latest == INT_MAX) return {};
    for (int cycle = latest; cycle >= earliest && cycle > latest - interval_; --cycle) {
      if (const Variant* variant = choose(node, cycle)) return {cycle, variant};
    }
    return {};
  }

  void place(uint32_t node, size_t turn, int delay, bool is_eager) {
    int earliest = paths_.earliest[node] + delay;
    for (const uint32_t index : graph_.into(node)) {
      const Dependence& edge = graph_.edges()[index];
      if (!placements_[edge.from].variant) continue;
      earliest = std::max(earliest, placements_[edge.from].cycle + edge.distance(interval_));
    }
    const Variants& variants = nodes_[node].variants;
    Placement chosen = is_eager ? Placement() : find_late_place(node, earliest);
    for (int cycle = earliest; cycle < earliest + interval_ && !chosen.variant; ++cycle) {
      chosen = {cycle, choose(node, cycle)};
    }
    if (!chosen.variant) {
      // Never where it was last time, or two nodes could take turns for ever.
      chosen = {std::max(earliest, placements_[node].cycle + 1), variants[turn % variants.size()]};
      evict_rivals(chosen);
      while (const auto rival = find_bank_rival(node, chosen.cycle)) evict(placements_[*rival]);
    }
    for (const uint32_t index : graph_.out_of(node)) {
      const Dependence& edge = graph_.edges()[index];
      Placement& later = placements_[edge.to];
      if (later.variant && later.cycle < chosen.cycle + edge.distance(interval_)) evict(later);
    }
    placements_[node] = chosen;
    table_.add(*chosen.variant, chosen.cycle);
  }

  void evict(Placement& placement) {
    const Variant& variant = *std::exchange(placement.variant, nullptr);
    table_.remove(variant, placement.cycle);
    next_rank_ = std::min(next_rank_, ranks_[&placement - placements_.data()]);
    if (variant.avoided == 0) return;
    for (const Placement& other : placements_) {
      if (!other.variant || (other.variant->avoided & variant.avoided) == 0) continue;
      if ((other.cycle - placement.cycle) % interval_ == 0) table_.add(*other.variant, other.cycle);
    }
  }

  void evict_rivals(const Placement& newcomer) {
    Reservations wanted(interval_);
    wanted.add(*newcomer.variant, newcomer.cycle);
    for (Placement& other : placements_) {
      if (other.variant && !wanted.fits(*other.variant, other.cycle)) evict(other);
    }
  }

  std::span<const Node> nodes_;
  const BankRivals& rivals_;
  const DependenceGraph& graph_;
  const Paths& paths_;
  int interval_;
  Reservations table_;
  std::vector<Placement> placements_;
  /// Each node's place in the order. All before `next_rank_` are placed.
  std::vector<uint32_t> ranks_;
  uint32_t next_rank_ = 0;
};

/// Keeps lives short: the work goes in program order, and what it reads is made just in time.
Order make_lazy_order(const Function& function, std::span<const Node> nodes,
                      const DependenceGraph& graph) {
  enum Role : uint8_t { kWork, kSource, kOther };
  const auto count_units = [&](const Registers& list) {
    size_t units = 0;
    for (const Register reg : list) units += is_physical(reg) ? 0 : function.units(reg).size();
    return units;
  };
  std::vector<Role> roles(nodes.size(), kOther);
  Order order{};
  for (uint32_t node = 0; node < nodes.size(); ++node) {
    const Instruction& instruction = *nodes[node].instruction;
    for (const uint32_t index : graph.into(node)) {
      const Dependence& edge = graph.edges()[index];
      if (edge.kind == Dependence::Kind::kFlow && edge.trips == 0 && roles[edge.from] != kOther) {
        roles[node] = kWork;
      }
    }
    // Such as a broadcast: it takes more room than what it is made from.
    const bool swells = instruction.operands.size() <= 2 &&
                        count_units(instruction.results) > count_units(instruction.operands) &&
                        nodes[node].timing().write_cycle(0) <= 2;
    if (nodes[node].operation->is(kLoads) || swells) roles[node] = kSource;
    if (roles[node] == kWork) order.nodes.push_back(node);
  }
  order.eager = order.nodes.size();
  for (const Role role : {kSource, kOther}) {
    for (uint32_t node = nodes.size(); node-- > 0;) {
      if (roles[node] == role) order.nodes.push_back(node);
    }
  }
  return order;
}

/// No one order suits every loop, so a few are tried.
std::vector<Order> make_orders(std::span<const Node> nodes, const DependenceGraph& graph,
                               const Paths& paths, int interval) {
  std::vector<Dependence> reversed = graph.edges();
  for (Dependence& edge : reversed) std::swap(edge.from, edge.to);
  std::reverse(reversed.begin(), reversed.end());
  const std::vector<int> heights = find_paths(reversed, nodes.size(), interval).earliest;

  std::vector<Order> orders;
  const auto add_order = [&](auto key) {
    std::vector<std::pair<int, uint32_t>> keyed;
    for (uint32_t node = 0; node < nodes.size(); ++node) keyed.emplace_back(key(node), node);
    std::sort(keyed.begin(), keyed.end());
    orders.push_back({.eager = nodes.size()});
    for (const auto& [unused, node] : keyed) orders.back().nodes.push_back(node);
  };
  constexpr int kRank = 1 << 16;
  add_order([&](uint32_t node) { return -heights[node]; });
  add_order(
      [&](uint32_t node) { return (nodes[node].variants.size() > 1 ? kRank : 0) - heights[node]; });
  add_order(
      [&](uint32_t node) { return -nodes[node].timing().held_cycles * kRank - heights[node]; });
  add_order([&](uint32_t node) { return paths.earliest[node]; });
  return orders;
}

int last_cycle(std::span<const Placement> placements) {
  int last = 0;
  for (const Placement& placement : placements) last = std::max(last, placement.cycle);
  return last;
}

bool has_wide_results(const Function& function, std::span<const Node> nodes) {
  return std::any_of(nodes.begin(), nodes.end(), [&](const Node& node) {
    const Registers& results = node.instruction->results;
    return !results.empty() && function.units(results[0]).size() > 1;
  });
}

bool place_nodes(const Function& function, Block& loop, std::span<const Node> nodes,
                 const DependenceGraph& graph, const Paths& paths, int interval, int max_stages) {
  const int least_stages =
      *std::max_element(paths.earliest.begin(), paths.earliest.end()) / interval + 1;
  if (least_stages > max_stages) return false;
  std::vector<Placement> best;
  int stages = max_stages + 1;
  const bool is_wide = has_wide_results(function, nodes);
  const BankRivals rivals = is_wide ? find_bank_rivals(nodes, interval) : BankRivals();
  const auto attempt = [&](const Order& order) {
    std::vector<Placement> placements = Attempt(nodes, graph, paths, interval, rivals).run(order);
    if (placements.empty() || last_cycle(placements) / interval + 1 >= stages) return;
    best = std::move(placements);
    stages = last_cycle(best) / interval + 1;
  };
  // Wide registers are few, so short lives matter more there than few stages.
  if (is_wide) attempt(make_lazy_order(function, nodes, graph));
  if (best.empty()) {
    for (const Order& order : make_orders(nodes, graph, paths, interval)) {
      if (stages > least_stages) attempt(order);
    }
  }
  if (best.empty()) return false;
  for (size_t node = 0; node < nodes.size(); ++node) {
    nodes[node].instruction->cycle = best[node].cycle;
    nodes[node].instruction->variant = best[node].variant;
  }
  loop.loop.interval = interval;
  loop.loop.stages = stages;
  return true;
}

bool try_schedule(Function& function, Block& loop, int interval, int max_stages, ClassSet crowded,
                  bool pins) {
  const size_t max_size = 2 * loop.instructions.size() + 8;
  while (loop.instructions.size() <= max_size) {
    const std::vector<Node> nodes = loop_nodes(function, loop);
    if (nodes.empty() || resource_bound(function.machine, nodes) > interval) {
      return false;
    }
    DependenceGraph graph(function, nodes, /*is_loop=*/true);
    if (pins && !graph.pin_fixed_register(nodes)) return false;
    const Paths paths = find_paths(graph.edges(), nodes.size(), interval);
    const std::vector<uint32_t>& cycle = paths.overlong_cycle;
    if (cycle.empty())
      return place_nodes(function, loop, nodes, graph, paths, interval, max_stages);

    const auto relieve = [&](uint32_t index) {
      const Dependence& edge = graph.edges()[index];
      if (!is_physical(edge.reg) && edge.reg != kNoRegister &&
          (crowded >> function.class_of(edge.reg) & 1) != 0)
        return false;
      return read_through_copy(function, loop, nodes[edge.from], edge);
    };
    if (std::none_of(cycle.begin(), cycle.end(), relieve)) return false;
  }
  return false;
}

}  // namespace

bool schedule_modulo(Function& function, Block& loop, int interval, int max_stages,
                     ClassSet crowded) {
  const auto has_fixed_operand = [&](const Instruction& instruction) {
    return function.operation(instruction).has_fixed_operand();
  };
  if (std::ranges::none_of(loop.instructions, has_fixed_operand)) {
    return try_schedule(function, loop, interval, max_stages, crowded, /*pins=*/false);
  }
  Block original = loop;
  if (try_schedule(function, loop, interval, max_stages, crowded, /*pins=*/false)) return true;
  loop = std::move(original);
  return try_schedule(function, loop, interval, max_stages, crowded, /*pins=*/true);
}

}  // namespace heddle::codegen
