// How far apart the instructions of one block must issue.
//
// With an exposed pipeline a distance can be negative. A load may issue six cycles before the last
// read of its register's old value, because it writes only in its seventh cycle.
#pragma once

#include "codegen/code.h"

namespace heddle::codegen {

/// An instruction to be scheduled.
struct Node {
  Instruction* instruction;
  const Operation* operation;
  const Access* access;
  /// The least contended first.
  Variants variants;

  /// For the cycles, which all variants share.
  const Variant& timing() const { return *variants[0]; }
  /// The size of its memory access.
  int64_t bytes() const {
    return access->scope == Access::kStack ? instruction->immediates[1] : operation->bytes;
  }
};

/// Skips what makes no code.
std::vector<Node> make_nodes(const Function& function, std::span<Instruction> instructions);

/// Node `to`, `trips` iterations later, issues at least `latency` cycles after node `from`.
struct Dependence {
  enum class Kind : uint8_t {
    kFlow,       ///< Through a register or memory. No renaming removes it.
    kOverwrite,  ///< `to` overwrites `reg`, which `from` reads.
    kRewrite,    ///< Both write `reg`.
  };

  uint32_t from;
  uint32_t to;
  int latency;
  int trips;
  Kind kind;
  Register reg;

  /// In a loop that starts an iteration every `interval` cycles.
  int distance(int interval) const { return latency - trips * interval; }
};

class DependenceGraph {
 public:
  /// With `is_loop`, also from each iteration to later ones. Unless the pipeline is exposed, no
  /// latency is negative.
  DependenceGraph(const Function& function, std::span<const Node> nodes, bool is_loop);

  const std::vector<Dependence>& edges() const { return edges_; }
  /// In a loop, lets the values that pass through a fixed register do so in any order, by tying
  /// each one's readers to the cycles right after it lands. The readers share a slot, so no two
  /// values can then meet. Returns false, having done nothing, where that does not apply.
  bool pin_fixed_register(std::span<const Node> nodes);

  /// Indexes into `edges`.
  std::span<const uint32_t> into(uint32_t node) const { return into_.of(node); }
  std::span<const uint32_t> out_of(uint32_t node) const { return out_of_.of(node); }

 private:
  /// The edges, grouped by the node at one of their ends.
  struct Index {
    std::vector<uint32_t> starts;
    std::vector<uint32_t> edges;

    void build(std::span<const Dependence> all, size_t nodes, uint32_t Dependence::* end);
    std::span<const uint32_t> of(uint32_t node) const {
      return {edges.data() + starts[node], edges.data() + starts[node + 1]};
    }
  };

  void add_register_edges(const Function& function, std::span<const Node> nodes, bool is_loop);
  void add_memory_edges(std::span<const Node> nodes);
  void add_loop_memory_edges(std::span<const Node> nodes);
  void add(const Dependence& edge) { edges_.push_back(edge); }
  void build_indexes(size_t nodes);

  std::vector<Dependence> edges_;
  Index into_;
  Index out_of_;
};

}  // namespace heddle::codegen
