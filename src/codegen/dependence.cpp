#include "codegen/dependence.h"

#include <bit>
#include <unordered_map>

namespace heddle::codegen {
namespace {

/// One access in so many is ordered against all others, which keeps the work linear.
constexpr size_t kMemoryWindow = 64;

bool touches_memory(const Node& node) { return node.operation->is(kLoads | kStores); }

/// The least number of iterations, from `least` on, by which `later` can follow `earlier` and touch
/// the same bytes, with one of them writing.
std::optional<int> conflict_trips(const Node& earlier, const Node& later, int least) {
  const Access& first = earlier.instruction->access;
  const Access& second = later.instruction->access;
  if (first.scope == Access::kAnywhere || second.scope == Access::kAnywhere) return least;
  if (!earlier.operation->is(kStores) && !later.operation->is(kStores)) return std::nullopt;
  if (first.scope != second.scope) {
    const bool one_is_stack = first.scope == Access::kStack || second.scope == Access::kStack;
    return one_is_stack ? std::nullopt : std::optional(least);
  }
  if ((first.overlaps >> second.object & 1) == 0) return std::nullopt;
  if (first.base == 0 || first.base != second.base) return least;

  // They overlap after n trips if low < n * step < high.
  int64_t low = first.offset - second.offset - later.operation->bytes;
  int64_t high = first.offset - second.offset + earlier.operation->bytes;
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
    if (instruction.is_idle_copy()) continue;
    nodes.push_back({&instruction, &function.operation(instruction),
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

DependenceGraph::DependenceGraph(std::span<const Node> nodes, bool is_loop)
    : into_(nodes.size()), out_of_(nodes.size()) {
  add_register_edges(nodes, is_loop);
  if (is_loop) {
    add_loop_memory_edges(nodes);
  } else {
    add_memory_edges(nodes);
  }
}

void DependenceGraph::add(const Dependence& edge) {
  out_of_[edge.from].push_back(edges_.size());
  into_[edge.to].push_back(edges_.size());
  edges_.push_back(edge);
}

bool DependenceGraph::pin_fixed_register(std::span<const Node> nodes) {
  const auto model = std::find_if(nodes.begin(), nodes.end(), [](const Node& node) {
    return node.operation->fixed.has_value();
  });
  if (model == nodes.end() || model->operation->tie || model->variants.size() != 1) return false;
  const Register reg = model->operation->fixed->reg;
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

  into_.assign(nodes.size(), {});
  out_of_.assign(nodes.size(), {});
  for (const Dependence& edge : std::exchange(edges_, {})) {
    if (edge.reg == reg && edge.kind != Dependence::Kind::kFlow) continue;
    add(edge);
    if (edge.reg != reg) continue;
    add({edge.to, edge.from, 1 - edge.latency - readers[edge.from], 0, Dependence::Kind::kRewrite,
         reg});
  }
  return true;
}

void DependenceGraph::add_register_edges(std::span<const Node> nodes, bool is_loop) {
  struct Touch {
    uint32_t node;
    int cycle;
    int trip;
  };
  struct History {
    std::optional<Touch> write;
    SmallVector<Touch, 2> reads;
  };
  std::unordered_map<Register, History> histories;

  // A loop is walked twice. The second walk adds only the edges that start in the first.
  for (int trip = 0; trip < (is_loop ? 2 : 1); ++trip) {
    for (uint32_t node = 0; node < nodes.size(); ++node) {
      const auto follow = [&](Touch earlier, int latency, Dependence::Kind kind, Register reg) {
        if (earlier.trip != 0 || (trip == 0 && earlier.node == node)) return;
        add({earlier.node, node, latency, trip, kind, reg});
      };
      const Instruction& instruction = *nodes[node].instruction;
      for (size_t i = 0; i < instruction.operands.size(); ++i) {
        const int cycle = nodes[node].timing().read_cycle(i);
        if (cycle == 0) continue;
        const Register reg = instruction.operands[i];
        History& history = histories[reg];
        if (const auto write = history.write) {
          follow(*write, write->cycle - cycle + 1, Dependence::Kind::kFlow, reg);
        }
        history.reads.push_back({node, cycle, trip});
      }
      for (size_t i = 0; i < instruction.results.size(); ++i) {
        const int cycle = nodes[node].timing().write_cycle(i);
        if (cycle == 0) continue;
        const Register reg = instruction.results[i];
        History& history = histories[reg];
        for (const Touch read : history.reads) {
          follow(read, read.cycle - cycle, Dependence::Kind::kOverwrite, reg);
        }
        if (const auto write = history.write; write && history.reads.empty()) {
          follow(*write, write->cycle - cycle + 1, Dependence::Kind::kRewrite, reg);
        }
        history = {Touch{node, cycle, trip}};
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
