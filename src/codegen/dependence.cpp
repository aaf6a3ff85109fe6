#include "codegen/dependence.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace heddle::codegen {
namespace {

/// One access in so many is ordered against all others, which keeps the work linear.
constexpr size_t kMemoryWindow = 64;

bool touches_memory(const Node& node) { return node.operation->is(kLoads | kStores); }

/// The least number of iterations, from `least` on, by which `later` can follow `earlier` and touch
/// the same bytes, with one of them writing.
std::optional<int> conflict_trips(const Node& earlier, const Node& later, int least) {
  const Access& first = *earlier.access;
  const Access& second = *later.access;
  if (first.scope == Access::kAnywhere || second.scope == Access::kAnywhere) return least;
  if (!earlier.operation->is(kStores) && !later.operation->is(kStores)) return std::nullopt;
  if (first.scope != second.scope) {
    const bool one_is_stack = first.scope == Access::kStack || second.scope == Access::kStack;
    return one_is_stack ? std::nullopt : std::optional(least);
  }
  if ((first.overlaps >> second.object & 1) == 0) return std::nullopt;
  if (first.base == 0 || first.base != second.base) return least;

  // They overlap after n trips if low < n * step < high.
  int64_t low = first.offset - second.offset - later.bytes();
  int64_t high = first.offset - second.offset + earlier.bytes();
  const bool overlap_at_once = low < 0 && high > 0;
  if (least == 0 && overlap_at_once) return 0;
  if (!second.step) return 1;
  if (*second.step == 0) return overlap_at_once ? std::optional(1) : std::nullopt;
  const int64_t step = std::abs(*second.step);
  if (*second.step < 0) low = -std::exchange(high, -low);
  const int64_t trips = low < 0 ? 1 : low / step + 1;
  constexpr int64_t kFarEnough = 1024;
  return trips * step < high ? std::optional<int>(std::min(trips, kFarEnough)) : std::nullopt;
}

Dependence memory_edge(std::span<const Node> nodes, uint32_t from, uint32_t to, int trips) {
  // Two locks need only keep their order.
  const bool are_locks =
      nodes[from].operation->is(kHasEffect) && nodes[to].operation->is(kHasEffect);
  const int latency = are_locks ? 1
                                : nodes[from].timing().last_memory_cycle -
                                      nodes[to].timing().first_memory_cycle + 1;
  return {from, to, latency, trips, Dependence::Kind::kFlow, kNoRegister};
}

/// A read or a write of one unit.
struct Touch {
  uint32_t node;
  Register reg;
  Moment moment;
  bool is_write;
  /// The next touch of the same unit, or 0.
  uint32_t next = 0;
};

/// The touches of some instructions in program order, linked unit by unit.
struct Touches {
  Touches(const Function& function, std::span<const Node> nodes) {
    all.reserve(3 * nodes.size());
    for (uint32_t node = 0; node < nodes.size(); ++node) {
      const Instruction& instruction = *nodes[node].instruction;
      for (size_t i = 0; i < instruction.operands.size(); ++i) {
        add(function, {node, instruction.operands[i], nodes[node].timing().read(i), false});
      }
      for (size_t i = 0; i < instruction.results.size(); ++i) {
        add(function, {node, instruction.results[i], nodes[node].timing().write(i), true});
      }
    }
    std::sort(of_virtuals.begin(), of_virtuals.end());
    for (size_t i = 0; i < of_virtuals.size(); ++i) {
      const auto [unit, index] = of_virtuals[i];
      if (i > 0 && of_virtuals[i - 1].first == unit) {
        all[of_virtuals[i - 1].second].next = index;
      } else {
        firsts.push_back(index);
      }
    }
  }

  void add(const Function& function, const Touch& touch) {
    if (touch.moment.cycle == 0) return;
    for (const Unit unit : function.units(touch.reg)) {
      const uint32_t index = all.size();
      all.push_back(touch);
      if (!is_physical(touch.reg)) {
        of_virtuals.emplace_back(unit, index);
      } else if (const uint32_t last = std::exchange(lasts[unit], index); last != 0) {
        all[last].next = index;
      } else {
        firsts.push_back(index);
      }
    }
  }

  /// The first is not used.
  std::vector<Touch> all = {Touch()};
  SmallVector<uint32_t, 32> firsts;
  std::array<uint32_t, kMaxUnits> lasts{};
  std::vector<std::pair<Unit, uint32_t>> of_virtuals;
};

template <typename Visit>
void for_each_held(const Variant& variant, Visit&& visit) {
  for (int cycle = 0; cycle < variant.held_cycles; ++cycle) {
    for (ResourceSet set = variant.held[cycle]; set != 0; set &= set - 1) {
      visit(std::countr_zero(set));
    }
  }
}

}  // namespace

std::vector<Node> make_nodes(const Function& function, std::span<Instruction> instructions) {
  std::vector<Node> nodes;
  nodes.reserve(instructions.size());
  std::array<float, 64> demand{};
  for (Instruction& instruction : instructions) {
    if (!function.makes_code(instruction)) continue;
    nodes.push_back({&instruction, &function.operation(instruction),
                     &function.accesses[instruction.access],
                     function.machine.variants(function, instruction)});
    const Variants& variants = nodes.back().variants;
    for (const Variant* variant : variants) {
      for_each_held(*variant, [&](int bit) { demand[bit] += 1.0F / variants.size(); });
    }
  }
  const auto contention = [&](const Variant* variant) {
    float most = 0;
    for_each_held(*variant, [&](int bit) { most = std::max(most, demand[bit]); });
    return most;
  };
  for (Node& node : nodes) {
    // An insertion sort: stable, and there are few.
    for (size_t i = 1; i < node.variants.size(); ++i) {
      for (size_t j = i; j > 0 && contention(node.variants[j]) < contention(node.variants[j - 1]);
           --j) {
        std::swap(node.variants[j], node.variants[j - 1]);
      }
    }
  }
  return nodes;
}

DependenceGraph::DependenceGraph(const Function& function, std::span<const Node> nodes,
                                 bool is_loop) {
  edges_.reserve(4 * nodes.size());
  add_register_edges(function, nodes, is_loop);
  if (is_loop) {
    add_loop_memory_edges(nodes);
  } else {
    add_memory_edges(nodes);
  }
  if (!function.machine.has_exposed_pipeline) {
    for (Dependence& edge : edges_) edge.latency = std::max(edge.latency, 0);
  }
  if (is_loop) {
    // Longest paths are found soonest in this order. Wide registers give each edge several times.
    const auto key = [](const Dependence& edge) {
      return std::tie(edge.trips, edge.to, edge.from, edge.kind, edge.reg, edge.latency);
    };
    std::sort(edges_.begin(), edges_.end(),
              [&](const auto& left, const auto& right) { return key(left) < key(right); });
    const auto is_same = [&](const auto& left, const auto& right) {
      return key(left) == key(right);
    };
    edges_.erase(std::unique(edges_.begin(), edges_.end(), is_same), edges_.end());
  }
  build_indexes(nodes.size());
}

void DependenceGraph::Index::build(std::span<const Dependence> all, size_t nodes,
                                   uint32_t Dependence::* end) {
  starts.assign(nodes + 1, 0);
  for (const Dependence& edge : all) ++starts[edge.*end];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  edges.resize(all.size());
  for (size_t index = all.size(); index-- > 0;) edges[--starts[all[index].*end]] = index;
}

void DependenceGraph::build_indexes(size_t nodes) {
  into_.build(edges_, nodes, &Dependence::to);
  out_of_.build(edges_, nodes, &Dependence::from);
}

bool DependenceGraph::pin_fixed_register(std::span<const Node> nodes) {
  const auto fixed_register = [](const Node& node) {
    Register reg = kNoRegister;
    for (size_t i = 0; i < kMaxOperands; ++i) reg = std::min(reg, node.operation->fixed_operand(i));
    return reg;
  };
  const auto model = std::find_if(nodes.begin(), nodes.end(), [&](const Node& node) {
    return fixed_register(node) != kNoRegister;
  });
  if (model == nodes.end() || model->operation->has_tie() || model->variants.size() != 1) {
    return false;
  }
  const Register reg = fixed_register(*model);
  std::vector<int> readers(nodes.size());
  for (const Dependence& edge : edges_) {
    if (edge.reg != reg || edge.kind == Dependence::Kind::kOverwrite) continue;
    const Node& reader = nodes[edge.to];
    if (edge.kind == Dependence::Kind::kRewrite || edge.trips != 0 || reader.variants.size() != 1 ||
        reader.timing().held[0] != model->timing().held[0] ||
        std::count(reader.instruction->operands.begin(), reader.instruction->operands.end(), reg) !=
            1) {
      return false;
    }
    ++readers[edge.from];
  }
  if (std::count_if(readers.begin(), readers.end(), [](int count) { return count != 0; }) < 2) {
    return false;
  }

  for (const Dependence& edge : std::exchange(edges_, {})) {
    if (edge.reg == reg && edge.kind != Dependence::Kind::kFlow) continue;
    add(edge);
    if (edge.reg != reg) continue;
    add({edge.to, edge.from, 1 - edge.latency - readers[edge.from], 0, Dependence::Kind::kRewrite,
         reg});
  }
  build_indexes(nodes.size());
  return true;
}

void DependenceGraph::add_register_edges(const Function& function, std::span<const Node> nodes,
                                         bool is_loop) {
  using enum Dependence::Kind;
  const Touches touches(function, nodes);
  // Of the first trip: the last write, and the reads since then.
  SmallVector<const Touch*, 16> reads;
  for (const uint32_t first : touches.firsts) {
    const Touch* write = nullptr;
    reads.clear();
    // A loop is walked again, up to its first write, for the edges that cross from trip to trip.
    for (int trip = 0; trip < (is_loop && write ? 2 : 1); ++trip) {
      for (uint32_t index = first; index != 0; index = touches.all[index].next) {
        const Touch& touch = touches.all[index];
        const auto follow = [&](const Touch& earlier, int latency, Dependence::Kind kind) {
          if (trip == 0 && earlier.node == touch.node) return;
          add({earlier.node, touch.node, latency, trip, kind,
               kind == kOverwrite ? earlier.reg : touch.reg});
        };
        if (!touch.is_write) {
          if (write) follow(*write, read_after_write(write->moment, touch.moment), kFlow);
          if (trip == 0) reads.push_back(&touch);
          continue;
        }
        for (const Touch* read : reads) {
          follow(*read, write_after_read(read->moment, touch.moment), kOverwrite);
        }
        // A read between two writes keeps them apart, unless it takes a bypass.
        if (write && (reads.empty() || write->moment.bypass != 0)) {
          follow(*write, write_after_write(write->moment, touch.moment), kRewrite);
        }
        if (trip != 0) break;
        write = &touch;
        reads.clear();
      }
    }
  }
}

void DependenceGraph::add_memory_edges(std::span<const Node> nodes) {
  std::vector<uint32_t> window;
  bool starts_with_fence = false;
  for (uint32_t node = 0; node < nodes.size(); ++node) {
    if (!touches_memory(nodes[node])) continue;
    const bool is_fence = window.size() == kMemoryWindow;
    for (const uint32_t earlier : window) {
      if (is_fence || (starts_with_fence && earlier == window[0]) ||
          conflict_trips(nodes[earlier], nodes[node], 0) == 0) {
        add(memory_edge(nodes, earlier, node, 0));
      }
    }
    if (is_fence) window.clear();
    starts_with_fence |= is_fence;
    window.push_back(node);
  }
}

void DependenceGraph::add_loop_memory_edges(std::span<const Node> nodes) {
  for (uint32_t from = 0; from < nodes.size(); ++from) {
    if (!touches_memory(nodes[from])) continue;
    for (uint32_t to = 0; to < nodes.size(); ++to) {
      if (!touches_memory(nodes[to])) continue;
      if (const auto trips = conflict_trips(nodes[from], nodes[to], from < to ? 0 : 1)) {
        add(memory_edge(nodes, from, to, *trips));
      }
    }
  }
}

}  // namespace heddle::codegen
