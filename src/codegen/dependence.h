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
  /// The least contended first.
  Variants variants;

  /// For the cycles, which all variants share.
  const Variant& timing() const { return *variants[0]; }
};

/// Skips idle copies.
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
  /// With `is_loop`, also from each iteration to later ones.
  DependenceGraph(std::span<const Node> nodes, bool is_loop);

  const std::vector<Dependence>& edges() const { return edges_; }
  /// In a loop, lets the values that pass through a fixed register do so in any order, by tying
  /// each one's readers to the cycles right after it lands. The readers share a slot, so no two
  /// values can then meet. Returns false, having done nothing, where that does not apply.
  bool pin_fixed_register(std::span<const Node> nodes);

  /// Indexes into `edges`.
  std::span<const uint32_t> into(uint32_t node) const { return into_[node]; }
  std::span<const uint32_t> out_of(uint32_t node) const { return out_of_[node]; }

 private:
  void add_register_edges(std::span<const Node> nodes, bool is_loop);
  void add_memory_edges(std::span<const Node> nodes);
  void add_loop_memory_edges(std::span<const Node> nodes);
  void add(const Dependence& edge);

  std::vector<Dependence> edges_;
  std::vector<SmallVector<uint32_t, 6>> into_;
  std::vector<SmallVector<uint32_t, 6>> out_of_;
};

}  // namespace heddle::codegen
